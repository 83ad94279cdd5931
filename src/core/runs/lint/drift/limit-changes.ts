import type { Json } from '../../../base/json/value.ts';
import { quote } from '../../../secrets/quote.ts';
import type { Difference } from './change.ts';
import { covers, typeOf, valuesAt, type Alternative } from './alternatives.ts';

/** A limit on a value or its size. `tightness` grows as it narrows, whichever end it is. */
interface Bound {
  tightness: number;
  exclusive: boolean;
  text?: string;
}

const RANGES: Record<string, [lower: string, upper: string]> = {
  number: ['minimum', 'maximum'],
  integer: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
};
const EXCLUSIVE: Record<string, string> = {
  minimum: 'exclusiveMinimum',
  maximum: 'exclusiveMaximum',
};
const DEMANDS: Record<string, string[]> = {
  number: ['multipleOf'],
  integer: ['multipleOf'],
  string: ['pattern', 'format'],
  array: ['uniqueItems'],
};

/** How the ranges, patterns and formats differ between two alternatives of one type. */
export function limitChanges(before: Alternative, after: Alternative): Difference[] {
  const ranges = (RANGES[before.type] ?? []).flatMap((keyword) => {
    const [was, is] = [before, after].map((alternative) =>
      boundOf(alternative, keyword, before.type),
    );
    const narrowing = compare(is!, was!);
    return narrowing === 0 ? [] : [difference(was!.text, is!.text, narrowing < 0)];
  });
  const demands = (DEMANDS[before.type] ?? []).flatMap((keyword) => {
    const [was, is] = [demandsOf(before, keyword), demandsOf(after, keyword)];
    const narrowed = is.some((demand) => !follows(keyword, demand, was, before.type));
    const widened = was.some((demand) => !follows(keyword, demand, is, after.type));
    const [from, to] = [was, is].map((all) => all.map((d) => `${keyword} ${quote(d)}`).join(', '));
    return narrowed || widened ? [difference(from, to, !narrowed)] : [];
  });
  return [...ranges, ...demands];
}

/**
 * Whether an alternative accepts a value that `from` lists. Patterns may never finish, so none is
 * run: the value is assumed to match only the patterns of `from`.
 */
export function admits(alternative: Alternative, value: Json, from: Alternative): boolean {
  const type = typeOf(value);
  if (!covers(alternative.type, type) || !inRange(value, alternative)) return false;
  return (DEMANDS[type] ?? []).every((keyword) => {
    const known = keyword === 'multipleOf' ? [value] : demandsOf(from, keyword);
    return demandsOf(alternative, keyword).every((demand) => follows(keyword, demand, known, type));
  });
}

function inRange(value: Json, alternative: Alternative): boolean {
  if (typeof value !== 'number' && typeof value !== 'string') return true;
  const size = typeof value === 'number' ? value : Array.from(value).length;
  const [lower, upper] = RANGES[alternative.type]!.map((keyword) =>
    boundOf(alternative, keyword, alternative.type),
  );
  const within = (tightness: number, bound: Bound): boolean =>
    compare({ tightness, exclusive: false }, bound) >= 0;
  return within(size, lower!) && within(-size, upper!);
}

function difference(
  was: string | undefined,
  is: string | undefined,
  harmless: boolean,
): Difference {
  if (!is) return { text: `no longer has ${was}`, harmless };
  return { text: was ? `now has ${is}, instead of ${was}` : `now has ${is}`, harmless };
}

function compare(a: Bound, b: Bound): number {
  if (a.tightness !== b.tightness) return a.tightness > b.tightness ? 1 : -1;
  return Number(a.exclusive) - Number(b.exclusive);
}

function boundOf(alternative: Alternative, keyword: string, type: string): Bound {
  const sign = keyword.startsWith('min') ? 1 : -1;
  const isSize = !(keyword in EXCLUSIVE);
  let tightest: Bound = { tightness: isSize && sign > 0 ? 0 : -Infinity, exclusive: false };
  for (const word of isSize ? [keyword] : [keyword, EXCLUSIVE[keyword]!]) {
    for (const limit of valuesAt(alternative, word)) {
      if (typeof limit !== 'number') continue;
      const bound = {
        tightness: sign * limit,
        exclusive: word !== keyword,
        text: `${word} ${limit}`,
      };
      if (type === 'integer') {
        const { tightness, exclusive } = bound;
        bound.tightness = exclusive ? Math.floor(tightness) + 1 : Math.ceil(tightness);
        bound.exclusive = false;
      }
      if (compare(bound, tightest) > 0) tightest = bound;
    }
  }
  return tightest;
}

function demandsOf(alternative: Alternative, keyword: string): Json[] {
  return valuesAt(alternative, keyword).filter((demand) => demand !== false);
}

/** Two patterns cannot be compared in general, so any other pattern counts as a narrower one. */
function follows(keyword: string, demand: Json, known: Json[], type: string): boolean {
  if (keyword !== 'multipleOf') return known.includes(demand);
  return [...known, ...(type === 'integer' ? [1] : [])].some((step) => {
    const ratio = (step as number) / (demand as number);
    return Math.abs(ratio - Math.round(ratio)) <= 1e-9 * Math.abs(ratio);
  });
}
