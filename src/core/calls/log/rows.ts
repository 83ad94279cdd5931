import type { Caller, Outcome } from '../record.ts';
import type { LogRow } from './entry.ts';

export interface LogChange {
  added: LogRow[];
  removed: string[];
}

export interface LogFilter {
  text: string;
  outcome?: Outcome;
  caller?: Caller;
}

/** Newest first. An added row replaces one of the same id, so applying a change twice does no harm. */
export function applyChange(rows: readonly LogRow[], { added, removed }: LogChange): LogRow[] {
  const gone = new Set(removed);
  const fresh = added.filter(({ id }) => !gone.has(id)).reverse();
  for (const { id } of fresh) gone.add(id);
  return fresh
    .concat(rows.filter(({ id }) => !gone.has(id)))
    .sort((one, other) => other.startedAt - one.startedAt);
}

/** Every word of the text must be somewhere in the row. */
export function filterRows(
  rows: readonly LogRow[],
  { text, outcome, caller }: LogFilter,
): readonly LogRow[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (row: LogRow): boolean => {
    const all =
      `${row.tool} ${row.origin} ${row.args} ${row.owner ? '' : row.answer} ${row.requests ?? ''}`.toLowerCase();
    return words.every((word) => all.includes(word));
  };
  return rows.filter(
    (row) =>
      (!outcome || (row.outcome === outcome && !row.owner)) &&
      (!caller || row.caller === caller) &&
      (words.length === 0 || hasWords(row)),
  );
}

/** The request for which a row passes the filter, where its arguments do not show why it does. */
export function requestMatching(
  { tool, args, requests }: LogRow,
  text: string,
): string | undefined {
  const shown = `${tool} ${args}`.toLowerCase();
  const words = text
    .toLowerCase()
    .split(/\s+/)
    .filter((word) => word && !shown.includes(word));
  return requests
    ?.split('\n')
    .find((line) => words.some((word) => line.toLowerCase().includes(word)));
}
