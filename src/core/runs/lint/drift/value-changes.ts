import type { Json } from '../../../base/json/value.ts';
import { quote, shortList } from '../../../secrets/quote.ts';
import type { Difference } from './change.ts';
import { admits } from './limit-changes.ts';
import { covers, type Alternative } from './alternatives.ts';

/** The types whose every value can be listed. */
const FINITE: Record<string, Map<string, Json>> = {
  boolean: new Map([true, false].map((value) => [String(value), value])),
  null: new Map([['null', null]]),
};

/** The types and listed values that one side accepts and the other does not. */
export function valueChanges(before: Alternative[], after: Alternative[]): Difference[] {
  const [lost, gained] = [missingFrom(after, before), missingFrom(before, after)];
  const breaksReaders = gained.length > 0;
  if (lost.length > 0 && after.length > 0 && after.every(({ values }) => values)) {
    const wasOpen = before.some((alternative) => !alternative.values);
    const only = shortList(after.flatMap(({ values }) => [...values!.values()].map(quote)));
    if (wasOpen) return [{ text: `now accepts only ${only}`, harmless: false, breaksReaders }];
  }
  const differences: Difference[] = [];
  if (lost.length > 0)
    differences.push({ text: `no longer accepts ${shortList(lost)}`, harmless: false });
  if (gained.length > 0)
    differences.push({ text: `now accepts ${shortList(gained)}`, harmless: true, breaksReaders });
  return differences;
}

function missingFrom(others: Alternative[], alternatives: Alternative[]): string[] {
  const open = others.filter(({ values }) => !values);
  const listing = new Map<string, Alternative[]>();
  for (const other of others) {
    for (const json of other.values?.keys() ?? []) {
      if (!listing.get(json)?.push(other)) listing.set(json, [other]);
    }
  }
  const missing = alternatives.flatMap((alternative) => {
    const values = alternative.values ?? FINITE[alternative.type];
    if (!values) {
      if (open.some(({ type }) => covers(type, alternative.type))) return [];
      const keepsIntegers =
        alternative.type === 'number' && open.some(({ type }) => type === 'integer');
      return keepsIntegers ? 'fractions' : `any ${alternative.type}`;
    }
    return [...values]
      .filter(([, value]) => admits(alternative, value, alternative))
      .filter(
        ([json, value]) =>
          ![...(listing.get(json) ?? []), ...open].some((other) =>
            admits(other, value, alternative),
          ),
      )
      .map(([, value]) => quote(value));
  });
  return [...new Set(missing)];
}
