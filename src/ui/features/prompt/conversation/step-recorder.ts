import type { OfferedTool } from '../../../../core/agent/offer.ts';
import type { Step } from '../../../../core/agent/step.ts';
import { shortHash } from '../../../../core/calls/schema-hash.ts';
import { reword } from '../../../../core/agent/wording/descriptions.ts';
import type { Wording } from '../../../../core/agent/wording/overrides.ts';
import type { StepEntry, ToolPrint } from './conversation.ts';
import { patchBetween } from './text-patch.ts';

/**
 * Turns the steps of one run into entries. A step changes with each streamed word, so unchanged
 * parts are reused.
 */
export function stepRecorder(wordingOn: (origin?: string) => Wording): (step: Step) => StepEntry {
  let last: { step: Step; entry: StepEntry } | undefined;
  let earlierRequest = '';

  return (step) => {
    const { offered, exchange, ...rest } = step;
    if (last && last.step.id !== step.id) {
      earlierRequest = last.step.exchange?.request ?? earlierRequest;
    }
    const tools =
      last?.step.offered === offered
        ? last.entry.tools
        : printsOf(offered, wordingOn(step.origin), last?.entry.tools);
    const patched =
      last && last.step.exchange === exchange
        ? last.entry.exchange
        : exchange && { ...exchange, request: patchBetween(earlierRequest, exchange.request) };
    last = { step, entry: { kind: 'step', ...rest, tools, exchange: patched } };
    return last.entry;
  };
}

/** An unchanged list stays the same object, which storage then holds once. */
function printsOf(
  offered: readonly OfferedTool[],
  wording: Wording,
  before: readonly ToolPrint[] = [],
): readonly ToolPrint[] {
  const prints = offered.map(({ name, tool }): ToolPrint => {
    const read = reword(tool, wording);
    const hash = shortHash(JSON.stringify([read.description, read.inputSchema]));
    return read === tool ? { name, hash } : { name, hash, isReworded: true };
  });
  return JSON.stringify(prints) === JSON.stringify(before) ? before : prints;
}
