import { InputError } from '../../../core/errors.ts';
import { unpack, type LogRow } from '../../../core/log/entry.ts';
import { count } from '../../../core/wording.ts';
import type { Panel } from '../../panel.ts';
import { saveFile } from '../../save-file.ts';
import type { CallLog } from './call-log.ts';
import { logOf } from './record-call.ts';

const MAX_FILE_MB = 500;
const PROBLEMS_SHOWN = 5;
/** The lines that an export holds in memory at once. */
const EXPORT_BATCH = 500;

/** What an action has to tell the user. */
export interface Report {
  tone: 'info' | 'warning' | 'error';
  lines: string[];
}

/** Shows an action's report, or why it failed. */
export type Attempt = (action: Promise<Report | void>) => Promise<void>;

/** Saves the rows' calls as JSON Lines, oldest first. */
export async function exportLog(log: CallLog, rows: readonly LogRow[]): Promise<void> {
  const ids = rows.map(({ id }) => id).reverse();
  const parts: Blob[] = [];
  for (let at = 0; at < ids.length; at += EXPORT_BATCH) {
    const lines = await log.lines(ids.slice(at, at + EXPORT_BATCH));
    parts.push(new Blob(lines.flatMap((line) => [line, '\n'])));
  }
  saveFile('toolscope-log.jsonl', parts, 'application/jsonl');
}

export async function saveAsEval(panel: Panel, rows: readonly LogRow[]): Promise<void> {
  const lines = await logOf(panel).lines(rows.map(({ id }) => id));
  const { saveCallsAsEval } = await import('../evals/save-as-eval.ts');
  await saveCallsAsEval(panel, lines.map(unpack));
}

export async function importLog(log: CallLog, file: File): Promise<Report> {
  // A full log's export is larger than the log: a character may take more than a byte.
  if (file.size > MAX_FILE_MB * 2 ** 20) {
    throw new InputError(`${file.name} is past the limit of ${MAX_FILE_MB} MB.`);
  }
  const { readLog } = await import('../../../core/log/read-log.ts');
  const { entries, problems } = readLog(new Uint8Array(await file.arrayBuffer()), file.name);
  const known = new Set(log.state.getState().rows?.map(({ id }) => id));
  const fresh = entries.filter(({ id }) => !known.has(id) && known.add(id));
  await log.add(fresh);

  const repeats = entries.length - fresh.length;
  const summary = [
    `Imported ${count(fresh.length, 'call')} from ${file.name}.`,
    repeats > 0 && `The log had ${count(repeats, 'call')} of it already.`,
    problems.length > 0 && `${count(problems.length, 'line was', 'lines were')} left out:`,
  ];
  return {
    tone: problems.length > 0 ? 'warning' : 'info',
    lines: [summary.filter(Boolean).join(' '), ...problems.slice(0, PROBLEMS_SHOWN)],
  };
}
