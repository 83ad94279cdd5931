import { passRate, scoreOf, type CaseResult, type Score } from './report.ts';

/** `unknown`: one of the runs lacks the case, or could not judge it. */
export type Change = 'worse' | 'better' | 'unknown' | 'same';

export interface ComparedCase {
  name: string;
  before?: Score;
  after?: Score;
  change: Change;
}

const ORDER: Change[] = ['worse', 'better', 'unknown', 'same'];

/** Tells cases of one name apart by their order, so that results follow a case that is moved. */
export function byCaseKey<T extends { name: string }>(cases: readonly T[]): Map<string, T> {
  const seen = new Map<string, number>();
  return new Map(
    cases.map((each) => {
      seen.set(each.name, (seen.get(each.name) ?? 0) + 1);
      return [`${seen.get(each.name)} ${each.name}`, each];
    }),
  );
}

/** The cases of two runs, by pass rate: those that got worse come first. */
export function compareResults(
  earlier: readonly CaseResult[],
  later: readonly CaseResult[],
): ComparedCase[] {
  const sides = [byCaseKey(earlier), byCaseKey(later)] as const;
  const compared = [...new Map([...sides[1], ...sides[0]])].map(([key, { name }]) => {
    const [before, after] = sides.map((side) => side.get(key)).map((each) => each && scoreOf(each));
    return { name, before, after, change: changeOf(before, after) };
  });
  return compared.sort((a, b) => ORDER.indexOf(a.change) - ORDER.indexOf(b.change));
}

function changeOf(...scores: (Score | undefined)[]): Change {
  const [before, after] = scores.map((score) => score && passRate(score));
  if (before === undefined || after === undefined) return 'unknown';
  return after === before ? 'same' : after > before ? 'better' : 'worse';
}
