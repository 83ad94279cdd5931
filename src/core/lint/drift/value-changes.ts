import type { Json } from '../../json/value.ts';
import { quote, shortList } from '../text/quote.ts';
import type { Difference } from './change.ts';
import { admits } from './limit-changes.ts';
import { covers, type Shape } from './shape.ts';

/** The types whose every value can be listed. */
const FINITE: Record<string, Map<string, Json>> = {
  boolean: new Map([true, false].map((value) => [String(value), value])),
  null: new Map([['null', null]]),
};

/** The types and listed values that one side accepts and the other does not. */
export function valueChanges(before: Shape[], after: Shape[]): Difference[] {
  const [lost, gained] = [missingFrom(after, before), missingFrom(before, after)];
  const breaksReaders = gained.length > 0;
  if (lost.length > 0 && after.length > 0 && after.every(({ values }) => values)) {
    const wasOpen = before.some((shape) => !shape.values);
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

function missingFrom(others: Shape[], shapes: Shape[]): string[] {
  const open = others.filter(({ values }) => !values);
  const listing = new Map<string, Shape[]>();
  for (const other of others) {
    for (const json of other.values?.keys() ?? []) {
      if (!listing.get(json)?.push(other)) listing.set(json, [other]);
    }
  }
  const missing = shapes.flatMap((shape) => {
    const values = shape.values ?? FINITE[shape.type];
    if (!values) {
      if (open.some(({ type }) => covers(type, shape.type))) return [];
      const keepsIntegers = shape.type === 'number' && open.some(({ type }) => type === 'integer');
      return keepsIntegers ? 'fractions' : `any ${shape.type}`;
    }
    return [...values]
      .filter(([, value]) => admits(shape, value, shape))
      .filter(
        ([json, value]) =>
          ![...(listing.get(json) ?? []), ...open].some((other) => admits(other, value, shape)),
      )
      .map(([, value]) => quote(value));
  });
  return [...new Set(missing)];
}
