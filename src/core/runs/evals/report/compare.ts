import { count } from '../../../base/text.ts';
import { EVAL_LIMITS } from '../limits.ts';
import { rateText } from './rate.ts';
import { scoreOf, wasStopped, type CaseResult } from './report.ts';
import { directionOf, fewestRuns, isSignificant, runsToTell, sumOf } from './statistics.ts';
import type { Pair, Tally } from './statistics.ts';

/**
 * `unclear`: the rates differ by no more than chance could make them. `unknown`: one of the runs
 * lacks the case, did not finish it, or could not judge it.
 */
export type Change = 'worse' | 'better' | 'unclear' | 'same' | 'unknown';

export const CHANGE_LABELS: Record<Change, string> = {
  worse: 'Worse',
  better: 'Better',
  unclear: 'Too few runs to tell',
  same: 'The same',
  unknown: 'Not scored in both',
};

export interface Difference {
  change: Change;
  /** For an unclear change: the runs of each case that would tell, unless that is past the limit. */
  runsNeeded?: number;
  /** How many more that is than were judged. */
  moreRuns?: number;
}

export interface ComparedCase<Result> extends Difference {
  key: string;
  name: string;
  before?: Result;
  after?: Result;
}

/** All the cases that both runs judged, taken together. */
export interface ComparedTotal extends Difference {
  before: Tally;
  after: Tally;
}

export interface CompareOptions {
  /** Neither run had a model. A case whose runs all agree is then taken at its word. */
  isSmoke?: boolean;
}

/** The cases of two runs, paired by name. One is better or worse only if its runs support that. */
export function compareResults<Result extends CaseResult>(
  earlier: readonly Result[],
  later: readonly Result[],
  options: CompareOptions = {},
): ComparedCase<Result>[] {
  return paired(earlier, later).map((each) => ({
    ...each,
    ...differenceOf(talliesOf(each), options),
  }));
}

/** Many small changes in one direction can tell together, where none does alone. */
export function compareTotals(
  earlier: readonly CaseResult[],
  later: readonly CaseResult[],
  options: CompareOptions = {},
): ComparedTotal {
  const pairs = paired(earlier, later).flatMap(talliesOf);
  return {
    before: sumOf(pairs.map(([before]) => before)),
    after: sumOf(pairs.map(([, after]) => after)),
    ...differenceOf(pairs, options),
  };
}

/** For an unclear change: a sentence on how many more runs would tell. */
export function adviceOn({ change, runsNeeded, moreRuns = 0 }: Difference): string | undefined {
  if (change !== 'unclear') return undefined;
  return runsNeeded === undefined
    ? `Even ${EVAL_LIMITS.runs} runs would not tell so small a difference from chance.`
    : `If these rates hold, about ${count(moreRuns, 'more run')} on each side would tell (${runsNeeded} in all).`;
}

/** For a table's cell: "worse", or "23 more runs to tell". Empty where there is no change to tell. */
export function changeText({ change, moreRuns }: Difference): string {
  if (change !== 'unclear') return change === 'better' || change === 'worse' ? change : '';
  return moreRuns === undefined ? 'too close to tell' : `${count(moreRuns, 'more run')} to tell`;
}

/** "Worse: from 100% (84–100%) to 60% (39–78%)." An unclear change gets its advice too. */
export function totalText(total: ComparedTotal): string {
  if (total.change === 'unknown') return 'No case was scored in both.';
  const rates = `from ${rateText(total.before)} to ${rateText(total.after)}.`;
  return [`${CHANGE_LABELS[total.change]}: ${rates}`, adviceOn(total)].filter(Boolean).join(' ');
}

function paired<Result extends CaseResult>(
  earlier: readonly Result[],
  later: readonly Result[],
): Omit<ComparedCase<Result>, keyof Difference>[] {
  const [befores, afters] = [byKey(earlier), byKey(later)];
  return [...new Map([...afters, ...befores])].map(([key, { name }]) => ({
    key,
    name,
    before: befores.get(key),
    after: afters.get(key),
  }));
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

/** The case's two tallies, or nothing if it cannot be compared. */
function talliesOf(results: { before?: CaseResult; after?: CaseResult }): Pair[] {
  const [before, after] = [results.before, results.after].map((result) =>
    result && !wasStopped(result) ? scoreOf(result) : undefined,
  );
  return before?.scored && after?.scored ? [[before, after]] : [];
}

function differenceOf(pairs: readonly Pair[], { isSmoke }: CompareOptions): Difference {
  if (pairs.length === 0) return { change: 'unknown' };
  const direction = directionOf(pairs);
  if (direction === 0) return { change: 'same' };
  const isSteady = pairs.flat().every(({ passes, scored }) => passes === 0 || passes === scored);
  if ((isSmoke && isSteady) || isSignificant(pairs)) {
    return { change: direction > 0 ? 'better' : 'worse' };
  }
  const runsNeeded = runsToTell(pairs, EVAL_LIMITS.runs);
  if (runsNeeded === undefined) return { change: 'unclear' };
  return { change: 'unclear', runsNeeded, moreRuns: runsNeeded - fewestRuns(pairs) };
}
