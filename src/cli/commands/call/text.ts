import { dialogText, errorText } from '../../../core/calls/error-text.ts';
import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import { duration } from '../../../core/wording.ts';
import { colors, plain, plainLine, print, printJson } from '../../output.ts';

export function printCall(record: CallRecord): void {
  const { tool, outcome, durationMs, error, agentError, note, trace, dryRun } = record;
  const paint = outcome === 'ok' ? colors.green : colors.red;
  print(
    `${paint(colors.bold(outcome))}  ${plainLine(tool)}  ${colors.dim(duration(durationMs))}${dryRun ? colors.blue('  dry run') : ''}`,
  );
  if (error) print(plain(['error', 'threw'].includes(outcome) ? errorText(error) : error.message));
  if (agentError) print(colors.dim(`An agent gets: ${plainLine(agentError)}`));
  for (const dialog of trace?.dialogs ?? []) print(colors.yellow(plainLine(dialogText(dialog))));
  if (note) print(colors.dim(plainLine(note)));

  const { result } = toPublicRecord(record);
  if (typeof result === 'string') print(plain(result));
  else if (result !== undefined) printJson(formatJson(result));
}
