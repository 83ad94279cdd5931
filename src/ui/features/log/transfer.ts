import { InputError } from '../../../core/base/errors.ts';
import { unpack, type LogRow } from '../../../core/calls/log/entry.ts';
import type { Masked } from '../../../core/secrets/masked.ts';
import { count } from '../../../core/base/text.ts';
import { loadMasker } from '../secrets/masker.ts';
import type { Panel } from '../../panel.ts';
import { blobOf, saveFile } from '../../save-file.ts';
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
export async function exportLog(log: CallLog, rows: readonly LogRow[]): Promise<Report | void> {
  const ids = endedIds(rows).reverse();
  const parts: Masked<Blob>[] = [];
  await log.masking;
  for (let at = 0; at < ids.length; at += EXPORT_BATCH) {
    const lines = await log.lines(ids.slice(at, at + EXPORT_BATCH));
    parts.push(blobOf(lines));
  }
  saveFile('toolscope-log.jsonl', parts, 'application/jsonl');
  const underWay = rows.length - ids.length;
  if (underWay === 0) return;
  const line = `The file leaves out ${count(underWay, 'call that has', 'calls that have')} not ended yet.`;
  return { tone: 'info', lines: [line] };
}

/** The stored line of a call under way says that it was interrupted, which is not true yet. */
function endedIds(rows: readonly LogRow[]): string[] {
  const ids = rows.filter(({ owner }) => !owner).map(({ id }) => id);
  if (ids.length === 0) throw new InputError('None of these calls has ended yet.');
  return ids;
}

export async function saveAsEval(panel: Panel, rows: readonly LogRow[]): Promise<void> {
  const lines = await logOf(panel).lines(endedIds(rows));
  const { saveCallsAsEval } = await import('../evals/save-as-eval.ts');
  await saveCallsAsEval(panel, lines.map(unpack));
}

export async function importLog(panel: Panel, file: File): Promise<Report> {
  // A full log's export is larger than the log: a character may take more than a byte.
  if (file.size > MAX_FILE_MB * 2 ** 20) {
    throw new InputError(`${file.name} is past the limit of ${MAX_FILE_MB} MB.`);
  }
  const { readLog } = await import('../../../core/calls/log/read-log.ts');
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { entries, problems } = readLog(bytes, file.name, await loadMasker(panel));
  const log = logOf(panel);
  const before = idsIn(log);
  const known = new Set(before);
  const fresh = entries.filter(({ id }) => !known.has(id) && known.add(id));
  await log.add(fresh);

  const after = idsIn(log);
  const kept = fresh.filter(({ id }) => after.has(id)).length;
  const tooOld = fresh.length - kept;
  const pushedOut = [...before].filter((id) => !after.has(id)).length;
  const repeats = entries.length - fresh.length;
  const summary = [
    `Imported ${count(kept, 'call')} from ${file.name}.`,
    tooOld > 0 &&
      `The log is full and keeps the newest calls, so ${count(tooOld, 'older call was', 'older calls were')} not imported. To make room, export the log and clear it.`,
    pushedOut > 0 &&
      `${count(pushedOut, 'older call was', 'older calls were')} removed to make room.`,
    repeats > 0 && `The log had ${count(repeats, 'call')} of it already.`,
    problems.length > 0 && `${count(problems.length, 'line was', 'lines were')} left out:`,
  ];
  return {
    tone: problems.length + tooOld + pushedOut > 0 ? 'warning' : 'info',
    lines: [summary.filter(Boolean).join(' '), ...problems.slice(0, PROBLEMS_SHOWN)],
  };
}

function idsIn(log: CallLog): Set<string> {
  return new Set(log.state.getState().rows?.map(({ id }) => id));
}
