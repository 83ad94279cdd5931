import type { Verdict } from '../../report/verdict.ts';
import { exactText, parseIfJson } from '../file/exact.ts';
import type { Difference } from './compare.ts';
import { totalCost } from './cost.ts';
import { cutShortOf, passRate, scoreOf, tallyOf, totalsOf } from './report.ts';
import type { CaseResult, ShownCall, Trial } from './report.ts';
import { intervalOf, type Tally } from './statistics.ts';
import { comparisonOf, gapsOfColumns, type Column, type EvalTable } from './table.ts';

type Table = Pick<EvalTable, 'columns' | 'sharesStorage'> & { verdict?: Verdict };

/** The public JSON of `toolscope eval`, whose totals count cases. With `isList`, one for each column. */
export function jsonOfTable(table: Table, isList: boolean): string {
  const models = table.columns.map((column) => reportOf(column, table));
  const { verdict } = table;
  return exactText({ version: 1, verdict, ...(isList ? { models } : models[0]!) }, 2);
}

function reportOf(column: Column, { columns, sharesStorage }: Table): object {
  const { model, wording, results, baseline } = column;
  const comparison = comparisonOf(column, columns);
  const gaps = gapsOfColumns([column]);
  return {
    version: 1,
    model,
    wording,
    ...totalsOf(results),
    ...rateOf(tallyOf(results)),
    ...totalCost(results.flatMap(({ trials }) => trials)),
    comparison: comparison && { baseline, ...differenceOf(comparison.total) },
    sharesStorage: sharesStorage || undefined,
    cutShort: cutShortOf(results),
    gaps: gaps.length > 0 ? gaps : undefined,
    writes: column.writes ?? [],
    cases: results.map((result, index) => caseOf(result, comparison?.cases[index])),
  };
}

function caseOf(result: CaseResult, difference?: Difference): object {
  const score = scoreOf(result);
  return {
    name: result.name,
    status: score.status,
    cause: score.cause,
    ...rateOf(score),
    ...totalCost(result.trials),
    comparison: difference && differenceOf(difference),
    runs: result.trials.map(runOf),
  };
}

function rateOf(tally: Tally): object {
  return { passRate: passRate(tally) ?? null, interval: intervalOf(tally) ?? null };
}

function differenceOf({ change, runsNeeded, moreRuns }: Difference): Difference {
  return { change, runsNeeded, moreRuns };
}

function runOf({ rows, ...trial }: Trial): object {
  const calls = rows.map(({ expected, actual, faults }) => ({
    expected: withValues(expected),
    actual: withValues(actual),
    faults,
  }));
  return { ...trial, calls };
}

function withValues(call: ShownCall | undefined): object | null {
  if (!call) return null;
  const { arguments: args, result } = call;
  return { ...call, arguments: args && parseIfJson(args), result: result && parseIfJson(result) };
}
