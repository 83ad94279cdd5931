import type { Gap } from '../../../tools/gaps.ts';
import type { RealWrite } from '../../../calls/trace/real-writes.ts';
import type { Wording } from '../../../agent/wording/overrides.ts';
import { compareResults, compareTotals, type ComparedTotal, type Difference } from './compare.ts';
import { cutShortOf, distinctGaps, gapsIn, type CaseResult } from './report.ts';

/** How the cases did on one model, with one wording. Its text is already masked. */
export interface Column {
  /** Absent for a smoke run. */
  model?: string;
  /** The descriptions that the model read in place of the page's. */
  wording?: Wording;
  results: readonly CaseResult[];
  /** What no one case lacked, such as a wording that reached no request. */
  gaps?: readonly Gap[];
  /** The index of the column that this one is compared with. */
  baseline?: number;
  writes?: readonly RealWrite[];
}

/** All that a command ran. Every column has the same cases, in the same order. */
export interface EvalTable {
  /** The name of the file of cases. */
  file: string;
  target: string;
  /** Milliseconds since the epoch. */
  startedAt: number;
  /** The cases did not each get cookies and storage of their own. */
  sharesStorage?: boolean;
  columns: readonly Column[];
}

export interface ColumnComparison {
  baseline: Column;
  total: ComparedTotal;
  /** In the order of the column's results. */
  cases: Difference[];
}

export const SHARED_STORAGE =
  'The cases shared their cookies and storage, so one may have changed what another saw.';

export function columnName({ model = 'Smoke run', wording }: Omit<Column, 'results'>): string {
  return wording ? `${model}, new wording` : model;
}

export function comparisonOf(
  column: Column,
  columns: readonly Column[],
): ColumnComparison | undefined {
  const baseline = columns[column.baseline ?? -1];
  if (!baseline) return undefined;
  const [before, after] = [baseline.results, column.results];
  return { baseline, total: compareTotals(before, after), cases: compareResults(before, after) };
}

export function gapsOfColumns(columns: readonly Column[]): Gap[] {
  return distinctGaps(columns.flatMap(({ results, gaps = [] }) => [...gapsIn(results), ...gaps]));
}

/** What a reader must know before believing the figures. */
export function doubtsOf({
  columns,
  sharesStorage,
}: Pick<EvalTable, 'columns' | 'sharesStorage'>): string[] {
  const cutShort = columns.flatMap((column) => {
    const message = cutShortOf(column.results);
    return message ? (columns.length > 1 ? `${columnName(column)}: ${message}` : message) : [];
  });
  return [
    ...gapsOfColumns(columns).map(({ message }) => `gap: ${message}`),
    ...(sharesStorage ? [SHARED_STORAGE] : []),
    ...cutShort,
  ];
}
