import { exactText, parseIfJson } from '../file/exact.ts';
import { cutShortOf, gapsIn, passRate, scoreOf, totalsOf } from './report.ts';
import type { CaseResult, ShownCall } from './report.ts';

/** The public JSON of `toolscope eval`. Its totals count cases. */
export function jsonReport(results: readonly CaseResult[]): string {
  const cases = results.map((result) => {
    const score = scoreOf(result);
    const runs = result.trials.map(({ rows, ...trial }) => ({
      ...trial,
      calls: rows.map(({ expected, actual, faults }) => ({
        expected: withValues(expected),
        actual: withValues(actual),
        faults,
      })),
    }));
    const { status, cause } = score;
    return { name: result.name, status, cause, passRate: passRate(score) ?? null, runs };
  });
  const gaps = gapsIn(results);
  const doubts = { cutShort: cutShortOf(results), gaps: gaps.length > 0 ? gaps : undefined };
  return exactText({ version: 1, ...totalsOf(results), ...doubts, cases }, 2);
}

function withValues(call: ShownCall | undefined): object | null {
  if (!call) return null;
  const { arguments: args, result } = call;
  return { ...call, arguments: args && parseIfJson(args), result: result && parseIfJson(result) };
}
