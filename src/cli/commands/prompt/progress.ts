import { dialogNotes } from '../../../core/agent/response.ts';
import { MAX_RETRIES } from '../../../core/agent/retry.ts';
import type { AgentCall, Step } from '../../../core/agent/step.ts';
import { mayHaveActed } from '../../../core/calls/record.ts';
import type { Masker } from '../../../core/secrets/masker.ts';
import { maskRecord } from '../../../core/calls/mask-record.ts';
import type { ToolHost } from '../../../core/tools/host.ts';
import { clip, count, duration } from '../../../core/base/text.ts';
import { warnOfGaps } from '../../gaps.ts';
import { errorColors, plainLine, report, warn } from '../../output.ts';

const SHOWN_CHARS = 200;

/** Writes a line on stderr for each thing that happens in a run. */
export function progressReporter(masker: Masker, host: ToolHost): (step: Step) => void {
  const toldGaps = new Set<string>();
  let last: Step | undefined;
  return (step) => {
    const before = last?.id === step.id ? last : undefined;
    const gaps = (step.gaps ?? []).filter(({ message }) => !toldGaps.has(message));
    for (const { message } of gaps) toldGaps.add(message);
    warnOfGaps(gaps, host.frames());
    // The reply's text and its first call may quote the password of a later call.
    if (!before?.reply) {
      for (const { tool, asked } of step.calls) masker.learnArguments(tool ?? {}, asked.args);
    }
    if (step.leftOut > 0 && step.leftOut !== last?.leftOut) {
      warn(`The provider takes ${count(step.offered.length, 'tool')}: ${step.leftOut} left out.`);
    }
    if (step.retry && step.retry !== before?.retry) {
      const { reason, number, waitMs } = step.retry;
      warn(`${reason} Retry ${number} of ${MAX_RETRIES} in ${duration(waitMs)}.`);
    }
    if (step.calls.length > 0 && step.text.trim() && !before?.reply) {
      report(errorColors.dim(plainLine(masker.text(step.text.trim()))));
    }
    for (const [index, call] of step.calls.entries()) {
      if (call !== before?.calls[index]) reportCall(call, masker);
    }
    last = step;
  };
}

function reportCall({ tool, phase, record }: AgentCall, masker: Masker): void {
  if (!record) {
    if (phase !== 'waiting') return;
    report(
      `${plainLine(tool?.name ?? '')}: the form is filled and waits to be submitted in the page (see --headed). Ctrl+C stops.`,
    );
    return;
  }
  // Progress ends up in CI logs.
  const masked = maskRecord(masker, tool ?? {}, record).record;
  const { args, outcome, error, dryRun } = masked;
  const paint = outcome === 'ok' ? errorColors.green : errorColors.red;
  const shown = (text: string): string => plainLine(clip(text, SHOWN_CHARS));
  const call = `${shown(record.tool)} ${errorColors.dim(shown(JSON.stringify(args)))}`;
  report(
    `${paint(outcome.padEnd(9))} ${call}${dryRun ? ' (dry run)' : ''}${mayHaveActed(record) ? ' (may have acted)' : ''}`,
  );
  for (const note of [error?.message, ...dialogNotes(masked)])
    if (note) report(`${' '.repeat(9)} ${shown(note)}`);
  for (const { rule, message } of masked.findings ?? []) {
    if (rule === 'read-writes') warn(`${record.tool}: ${message}`);
  }
}
