import { MAX_RETRIES } from '../../../core/agent/retry.ts';
import type { AgentCall, Step } from '../../../core/agent/step.ts';
import { redactRecord } from '../../../core/calls/passwords.ts';
import { count, duration } from '../../../core/wording.ts';
import { errorColors, plainLine, report, warn } from '../../output.ts';

const SHOWN_CHARS = 200;

/** Writes a line on stderr for each thing that happens in a run. */
export function progressReporter(): (step: Step) => void {
  let last: Step | undefined;
  return (step) => {
    const before = last?.id === step.id ? last : undefined;
    if (step.leftOut > 0 && step.leftOut !== last?.leftOut) {
      warn(`The provider takes ${count(step.offered.length, 'tool')}: ${step.leftOut} left out.`);
    }
    if (step.retry && step.retry !== before?.retry) {
      const { reason, number, waitMs } = step.retry;
      warn(`${reason} Retry ${number} of ${MAX_RETRIES} in ${duration(waitMs)}.`);
    }
    if (step.calls.length > 0 && step.text.trim() && !before?.reply) {
      report(errorColors.dim(plainLine(step.text.trim())));
    }
    for (const [index, call] of step.calls.entries()) {
      if (call !== before?.calls[index]) reportCall(call);
    }
    last = step;
  };
}

function reportCall({ tool, phase, record }: AgentCall): void {
  if (!record) {
    if (phase !== 'waiting') return;
    report(
      `${plainLine(tool?.name ?? '')}: the form is filled and waits to be submitted in the page (see --headed). Ctrl+C stops.`,
    );
    return;
  }
  // Progress ends up in CI logs.
  const { args, outcome, error } = redactRecord(tool ?? {}, record).record;
  const paint = outcome === 'ok' ? errorColors.green : errorColors.red;
  const shown = (text: string): string =>
    plainLine(text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}…` : text);
  const call = `${shown(record.tool)} ${errorColors.dim(shown(JSON.stringify(args)))}`;
  report(`${paint(outcome.padEnd(9))} ${call}`);
  if (error) report(`${' '.repeat(9)} ${shown(error.message)}`);
}
