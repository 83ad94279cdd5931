import * as fc from 'fast-check';
import { isJsonObject, type Json, type JsonObject } from '../../../base/json/value.ts';
import { Matcher, patternsOf, rounded, stepsOf, wantsUnique } from '../../../tools/schema/fits.ts';
import { isIdName } from '../../../tools/schema/name-words.ts';
import { matchesPattern } from '../../../tools/schema/pattern.ts';
import { strings } from '../../../tools/schema/sampling/scalars.ts';
import {
  boundOf,
  enumsOf,
  impliedType,
  itemSchemas,
  narrowed,
  propertyNamesOf,
  propertySchemas,
  requiredOf,
  mergeSchemas,
  textOf,
  typesOf,
  unionsOf,
  type JsonType,
  type MergedSchema,
} from '../../../tools/schema/merged.ts';
import { sampleFor } from './variants.ts';

/** Values from other tools' results, by the name of the parameter that they may suit. */
export type Known = ReadonlyMap<string, readonly (string | number)[]>;

const DEEPEST = 3;
/** Random numbers and lengths stay this close to their lower bound, or to zero. */
const RANGE = { number: 100, string: 20, array: 3 };
const MOST_CHOICES = 20;
const MOST_PROPERTIES = 50;

/** Arguments that probably fit the schema, and the same ones for the same seed. */
export function randomInputs(
  schema: JsonObject,
  known: Known,
  seed: number,
  numRuns: number,
): JsonObject[] {
  const arbitrary = arbitraryOf(mergeSchemas(schema, [schema]), { name: '', depth: 0, known }, []);
  return fc.sample(arbitrary, { seed, numRuns }).filter(isJsonObject);
}

/** The known values that fit here. An id may be a number in one tool, and a string in another. */
export function knownFor(merged: MergedSchema, name: string, known: Known): Json[] {
  const fits = (value: Json): boolean => new Matcher(matchesPattern).fits(merged, value);
  return (known.get(name) ?? []).flatMap((value) => {
    const spellings = [value, String(value), ...(/^\d{1,15}$/.test(`${value}`) ? [+value] : [])];
    return (isIdName(name) ? spellings : [value]).find(fits) ?? [];
  });
}

interface Place {
  name: string;
  depth: number;
  known: Known;
}

function arbitraryOf(merged: MergedSchema, place: Place, decided: Json[][]): fc.Arbitrary<Json> {
  const [listed] = enumsOf(merged);
  if (listed?.length) return fc.nat(listed.length - 1).map((index) => listed[index]!);
  if (place.depth > DEEPEST || decided.length > DEEPEST) {
    return fc.constant(sampleFor(merged.root, merged.parts, place.name) ?? null);
  }
  const union = unionsOf(merged).find((options) => !decided.includes(options));
  if (union) {
    // Built on demand, since nested unions have too many branches to build them all.
    return fc
      .nat(union.length - 1)
      .chain((index) => arbitraryOf(narrowed(merged, [union[index]!]), place, [...decided, union]));
  }
  const declared = typesOf(merged);
  const types = declared?.length ? declared : [impliedType(merged) ?? 'string'];
  const madeUp = fc.oneof(...types.map((type) => ofType(type, merged, place)));
  const real = knownFor(merged, place.name, place.known);
  if (real.length === 0) return madeUp;
  const weight = isIdName(place.name) ? 6 : 1;
  return fc.oneof({ arbitrary: fc.constantFrom(...real), weight }, madeUp);
}

function ofType(type: JsonType, merged: MergedSchema, place: Place): fc.Arbitrary<Json> {
  const inner = (schemas: Json[], name: string): fc.Arbitrary<Json> =>
    fc
      .constant(null)
      .chain(() =>
        arbitraryOf(
          mergeSchemas(merged.root, schemas),
          { ...place, name, depth: place.depth + 1 },
          [],
        ),
      );
  switch (type) {
    case 'null':
      return fc.constant(null);
    case 'boolean':
      return fc.boolean();
    case 'string':
      return ofString(merged, place.name);
    case 'array': {
      const lengths = lengthsOf(merged, 'Items', RANGE.array);
      const items = fc.array(inner(itemSchemas(merged, 0), place.name), lengths);
      return wantsUnique(merged) ? items.map((each) => [...new Set(each)]) : items;
    }
    case 'object': {
      const required = new Set(requiredOf(merged));
      const members = propertyNamesOf(merged)
        .filter((name, index) => index < MOST_PROPERTIES || required.has(name))
        .map((name) => {
          const value = inner(propertySchemas(merged, name, matchesPattern), name);
          const entry = value.map((each): [string, Json][] => [[name, each]]);
          return required.has(name) ? entry : fc.oneof(fc.constant([]), entry);
        });
      return fc.tuple(...members).map((entries) => Object.fromEntries(entries.flat()));
    }
    default:
      return ofNumber(merged, type === 'integer');
  }
}

function ofString(merged: MergedSchema, name: string): fc.Arbitrary<string> {
  const likely: string[] = [];
  for (const text of strings(merged, name)) {
    if (likely.push(text) >= MOST_CHOICES || text.startsWith('sample')) break;
  }
  const sampled = fc.constantFrom(...likely);
  if (patternsOf(merged).length > 0 || textOf(merged, 'format')) return sampled;
  const free = fc.string(lengthsOf(merged, 'Length', RANGE.string));
  return fc.oneof(sampled, { arbitrary: free, weight: 3 });
}

function ofNumber(merged: MergedSchema, isWhole: boolean): fc.Arbitrary<number> {
  const step = stepsOf(merged)[0] ?? (isWhole ? 1 : 0.25);
  const low = Math.max(boundOf(merged, 'minimum'), boundOf(merged, 'exclusiveMinimum')) / step;
  const high = Math.min(boundOf(merged, 'maximum'), boundOf(merged, 'exclusiveMaximum')) / step;
  const middle = Math.round(Math.min(Math.max(0, low), high));
  const span = (steps: number): number => Math.max(0, Math.min(Math.floor(steps), RANGE.number));
  return fc
    .integer({ min: 0 - span(middle - low), max: span(high - middle) })
    .map((offset) => rounded((middle + offset) * step) + 0);
}

function lengthsOf(
  merged: MergedSchema,
  unit: 'Items' | 'Length',
  range: number,
): { minLength: number; maxLength: number } {
  const minLength = Math.ceil(Math.min(Math.max(boundOf(merged, `min${unit}`), 0), 10 * range));
  const most = Math.floor(Math.min(boundOf(merged, `max${unit}`), minLength + range));
  return { minLength, maxLength: Math.max(most, minLength) };
}
