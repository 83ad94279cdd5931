/** How often a case passed, out of the runs that could be judged. */
export interface Tally {
  passes: number;
  scored: number;
}

/** One case, as it did before and after a change. */
export type Pair = readonly [before: Tally, after: Tally];

export interface Interval {
  low: number;
  high: number;
}

/** A 95% interval reaches this many standard deviations to each side. */
const Z = 1.959964;
/** A difference counts if chance would give one as large less often than this. */
const SIGNIFICANCE = 0.05;
const NEGLIGIBLE = 1e-12;

/** The 95% Wilson interval of a pass rate. Unlike the usual one, it has a width at 0% and 100%. */
export function intervalOf({ passes, scored }: Tally): Interval | undefined {
  if (scored === 0) return undefined;
  const middle = (passes + Z ** 2 / 2) / (scored + Z ** 2);
  const reach =
    (Z * Math.sqrt((passes * (scored - passes)) / scored + Z ** 2 / 4)) / (scored + Z ** 2);
  return { low: passes === 0 ? 0 : middle - reach, high: passes === scored ? 1 : middle + reach };
}

export function sumOf(tallies: readonly Tally[]): Tally {
  const sum = (key: keyof Tally): number => tallies.reduce((all, each) => all + each[key], 0);
  return { passes: sum('passes'), scored: sum('scored') };
}

/** 1 if there are more passes afterwards than an unchanged rate would give, -1 if fewer, or else 0. */
export function directionOf(pairs: readonly Pair[]): number {
  const surplus = pairs.reduce((sum, pair) => {
    const { passes, scored } = sumOf(pair);
    return sum + pair[1].passes - (passes * pair[1].scored) / scored;
  }, 0);
  return Math.abs(surplus) < 1e-9 ? 0 : Math.sign(surplus);
}

export function isSignificant(pairs: readonly Pair[]): boolean {
  return pValueOf(pairs) < SIGNIFICANCE;
}

/**
 * Fisher's exact test, with the smaller tail doubled. Each case is a stratum of its own, so a hard
 * case that was judged more often on one side does not look like a change.
 */
export function pValueOf(pairs: readonly Pair[]): number {
  const { first, chances } = pairs.map(passesByChance).reduce(add, { first: 0, chances: [1] });
  const seen = sumOf(pairs.map(([, after]) => after)).passes - first;
  const tail = (isIn: (passes: number) => boolean): number =>
    chances.reduce((sum, chance, passes) => (isIn(passes) ? sum + chance : sum), 0);
  return Math.min(
    1,
    2 *
      Math.min(
        tail((passes) => passes <= seen),
        tail((passes) => passes >= seen),
      ),
  );
}

/**
 * About how many runs of each case, on each side, would make a difference significant if the rates
 * stayed as they are. Absent if `most` runs would not.
 */
export function runsToTell(pairs: readonly Pair[], most: number): number | undefined {
  const tells = (runs: number): boolean => {
    const scaled = ({ passes, scored }: Tally): Tally => ({
      passes: Math.round((passes / scored) * runs),
      scored: runs,
    });
    return isSignificant(pairs.map(([before, after]) => [scaled(before), scaled(after)]));
  };
  let [tooFew, enough] = [fewestRuns(pairs), most];
  if (tooFew >= most || !tells(most)) return undefined;
  while (enough - tooFew > 1) {
    const runs = Math.floor((tooFew + enough) / 2);
    if (tells(runs)) enough = runs;
    else tooFew = runs;
  }
  return enough;
}

export function fewestRuns(pairs: readonly Pair[]): number {
  return pairs.flat().reduce((fewest, { scored }) => Math.min(fewest, scored), Infinity);
}

/** The chance of each number of passes, from `first` on. */
interface Distribution {
  first: number;
  chances: number[];
}

/** How many of a case's passes fall to the later side when they are dealt out at random. */
function passesByChance([before, after]: Pair): Distribution {
  const passes = before.passes + after.passes;
  const first = Math.max(0, passes - before.scored);
  const weights = [1];
  for (let later = first; later < Math.min(passes, after.scored); later++) {
    const ways = (after.scored - later) * (passes - later);
    weights.push((weights.at(-1)! * ways) / ((later + 1) * (before.scored - passes + later + 1)));
  }
  const total = weights.reduce((sum, weight) => sum + weight);
  return trimmed({ first, chances: weights.map((weight) => weight / total) });
}

function add(one: Distribution, other: Distribution): Distribution {
  const chances = Array<number>(one.chances.length + other.chances.length - 1).fill(0);
  one.chances.forEach((chance, at) =>
    other.chances.forEach((each, offset) => (chances[at + offset]! += chance * each)),
  );
  return trimmed({ first: one.first + other.first, chances });
}

/** Dropping the far tails keeps the sum over thousands of cases quick. */
function trimmed({ first, chances }: Distribution): Distribution {
  const counts = (chance: number): boolean => chance > NEGLIGIBLE;
  const start = chances.findIndex(counts);
  return { first: first + start, chances: chances.slice(start, chances.findLastIndex(counts) + 1) };
}
