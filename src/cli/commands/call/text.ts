import { errorText } from '../../../core/calls/error-text.ts';
import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import { detailsOf, linesOf, UNSURE } from '../../../core/calls/trace/lines.ts';
import { readAdvice, readLinesOf } from '../../../core/calls/trace/writes.ts';
import { duration } from '../../../core/base/text.ts';
import { colors, plain, plainLine, print, printWhole, withEscapedControls } from '../../output.ts';

export function printCall(record: CallRecord): void {
  const { tool, outcome, durationMs, error, agentError, note, dryRun, rehearsed } = record;
  const kinds = [dryRun && '  dry run', rehearsed && '  rehearsed'].filter(Boolean).join('');
  const paint = outcome === 'ok' ? colors.green : colors.red;
  print(
    `${paint(colors.bold(outcome))}  ${plainLine(tool)}  ${colors.dim(duration(durationMs))}${kinds && colors.blue(kinds)}`,
  );
  if (error)
    printWhole(plain(['error', 'threw'].includes(outcome) ? errorText(error) : error.message));
  if (agentError) printWhole(colors.dim(`An agent gets: ${plainLine(agentError)}`));
  if (note) print(colors.dim(plainLine(note)));

  const { result } = toPublicRecord(record);
  if (typeof result === 'string') printWhole(plain(result));
  else if (result !== undefined) printWhole(withEscapedControls(formatJson(result)));
}

/** What the call did besides returning, and how that breaks what its tool declares. */
export function printTrace({ trace = {}, findings = [], origin }: CallRecord): void {
  const lines = linesOf(trace, origin);
  const { notes = [] } = trace;
  if (lines.length + notes.length > 0) print(`\n${colors.bold('Trace')}`);
  for (const { label, text, detail, isFailure, unsure, frames = [], request } of lines) {
    const paint = isFailure ? colors.red : colors.dim;
    const end = [detail && paint(detail), unsure && colors.yellow(`(${UNSURE})`)];
    const parts = [paint(plainLine(label).padEnd(8)), plainLine(text), ...end];
    print(`  ${parts.filter(Boolean).join('  ')}`);
    const more = request ? detailsOf(request) : frames.slice(0, 1);
    for (const line of more) print(colors.dim(`            ${plainLine(line)}`));
  }
  for (const note of notes) print(colors.dim(`  ${note}`));
  const heldReads = trace.requests?.filter(({ held, method }) => held && method === 'GET') ?? [];
  const advice = readAdvice(readLinesOf(heldReads, origin));
  if (advice)
    print(
      colors.dim(
        `  A rehearsal holds a GET that the page has not made before. ${plainLine(advice)}`,
      ),
    );
  if (findings.length > 0) print('');
  for (const { severity, message, rule } of findings) {
    const label = severity === 'error' ? colors.red(severity) : colors.yellow(severity);
    print(`${label}  ${plainLine(message)}  ${colors.dim(rule)}`);
  }
}
