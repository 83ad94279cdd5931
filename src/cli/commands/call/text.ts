import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import { duration } from '../../../core/wording.ts';
import { colors, plain, plainLine, print, printJson } from '../../output.ts';

export function printCall(record: CallRecord): void {
  const { tool, outcome, durationMs, error, agentError, note } = record;
  const paint = outcome === 'ok' ? colors.green : colors.red;
  print(`${paint(colors.bold(outcome))}  ${plainLine(tool)}  ${colors.dim(duration(durationMs))}`);
  if (error) {
    const line = ['error', 'threw'].includes(outcome)
      ? `${error.name}: ${error.message}`
      : error.message;
    const frames = error.stack?.split('\n').filter((frame) => /^\s+at /.test(frame)) ?? [];
    print(plain([line, ...frames].join('\n')));
  }
  if (agentError) print(colors.dim(`An agent gets: ${plainLine(agentError)}`));
  if (note) print(colors.dim(plainLine(note)));

  const { result } = toPublicRecord(record);
  if (typeof result === 'string') print(plain(result));
  else if (result !== undefined) printJson(formatJson(result));
}
