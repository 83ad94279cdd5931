import { errorText } from '../../../core/calls/error-text.ts';
import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import { linesOf, UNSURE } from '../../../core/trace/lines.ts';
import { duration } from '../../../core/wording.ts';
import { colors, plain, plainLine, print, printJson } from '../../output.ts';

export function printCall(record: CallRecord): void {
  const { tool, outcome, durationMs, error, agentError, note, dryRun } = record;
  const paint = outcome === 'ok' ? colors.green : colors.red;
  print(
    `${paint(colors.bold(outcome))}  ${plainLine(tool)}  ${colors.dim(duration(durationMs))}${dryRun ? colors.blue('  dry run') : ''}`,
  );
  if (error) print(plain(['error', 'threw'].includes(outcome) ? errorText(error) : error.message));
  if (agentError) print(colors.dim(`An agent gets: ${plainLine(agentError)}`));
  if (note) print(colors.dim(plainLine(note)));

  const { result } = toPublicRecord(record);
  if (typeof result === 'string') print(plain(result));
  else if (result !== undefined) printJson(formatJson(result));
}

/** What the call did besides returning, and how that breaks what its tool declares. */
export function printTrace({ trace = {}, findings = [], origin }: CallRecord): void {
  const lines = linesOf(trace, origin);
  const { notes = [] } = trace;
  if (lines.length + notes.length > 0) print(`\n${colors.bold('Trace')}`);
  for (const { label, text, detail, isFailure, unsure, frames = [] } of lines) {
    const paint = isFailure ? colors.red : colors.dim;
    const end = [detail && paint(detail), unsure && colors.yellow(`(${UNSURE})`)];
    const parts = [paint(plainLine(label).padEnd(8)), plainLine(text), ...end];
    print(`  ${parts.filter(Boolean).join('  ')}`);
    if (frames[0]) print(colors.dim(`            ${plainLine(frames[0])}`));
  }
  for (const note of notes) print(colors.dim(`  ${note}`));
  if (findings.length > 0) print('');
  for (const { severity, message, rule } of findings) {
    const label = severity === 'error' ? colors.red(severity) : colors.yellow(severity);
    print(`${label}  ${plainLine(message)}  ${colors.dim(rule)}`);
  }
}
