import { passRate, scoreOf, wasStopped, type CaseResult } from './report.ts';

/** `unknown`: one of the runs lacks the case, did not finish it, or could not judge it. */
export type Change = 'worse' | 'better' | 'same' | 'unknown';

export interface ComparedCase<Result> {
  key: string;
  name: string;
  before?: Result;
  after?: Result;
  change: Change;
}

/** The cases of two runs, paired by name and compared by pass rate. */
export function compareResults<Result extends CaseResult>(
  earlier: readonly Result[],
  later: readonly Result[],
): ComparedCase<Result>[] {
  const [befores, afters] = [byKey(earlier), byKey(later)];
  return [...new Map([...afters, ...befores])].map(([key, { name }]) => {
    const [before, after] = [befores.get(key), afters.get(key)];
    return { key, name, before, after, change: changeOf(before, after) };
  });
}

/** Cases of one name are told apart by their order. */
function byKey<Result extends CaseResult>(results: readonly Result[]): Map<string, Result> {
  const seen = new Map<string, number>();
  return new Map(
    results.map((result) => {
      seen.set(result.name, (seen.get(result.name) ?? 0) + 1);
      return [`${seen.get(result.name)} ${result.name}`, result];
    }),
  );
}

function changeOf(...results: (CaseResult | undefined)[]): Change {
  const [before, after] = results.map((result) =>
    result && !wasStopped(result) ? passRate(scoreOf(result)) : undefined,
  );
  if (before === undefined || after === undefined) return 'unknown';
  if (after === before) return 'same';
  return after > before ? 'better' : 'worse';
}
