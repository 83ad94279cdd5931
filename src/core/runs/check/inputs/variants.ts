import { isJsonObject, ownValue, type Json, type JsonObject } from '../../../base/json/value.ts';
import { patternsOf, stepsOf, wantsUnique } from '../../../tools/schema/fits.ts';
import { matchesPattern } from '../../../tools/schema/pattern.ts';
import { possibleSchemas } from '../../../tools/schema/possible.ts';
import { Sampler } from '../../../tools/schema/sampling/sampler.ts';
import {
  boundOf,
  enumsOf,
  itemSchemas,
  listOf,
  propertyNamesOf,
  propertySchemas,
  mergeSchemas,
  textOf,
  valuesOf,
  type MergedSchema,
} from '../../../tools/schema/merged.ts';

/** A value with one part changed, to try one keyword. Only validation tells whether it is valid. */
export interface Variant<Value = Json> {
  value: Value;
  keyword: string;
}

/** A larger bound is not tried, since a tool may honestly take very long to reach it. */
const LARGEST = { number: 1e6, string: 5000, array: 50 };
const MOST_LISTED = 10;
const MOST_PROPERTIES = 50;
const DEEPEST = 4;

/** These two say how to call a tool, and the check sets them itself. */
export const CONVENTIONS: readonly string[] = ['dryRun', 'idempotencyKey'];

/** Each way to change one part of the arguments: to a boundary, or just past one. */
export function variantsOf(schema: JsonObject, args: JsonObject): Variant<JsonObject>[] {
  return [...ofObject(branchesOf(schema, [schema]), args, 0)];
}

function branchesOf(root: JsonObject, schemas: Json[]): MergedSchema {
  return { root, parts: possibleSchemas(root, schemas), impossible: false };
}

function* ofValue(merged: MergedSchema, value: Json, depth: number): Generator<Variant> {
  const each = (keyword: string, values: Json[]): Variant[] =>
    values.map((other) => ({ value: other, keyword }));
  const listed = enumsOf(merged).flat();
  yield* each('enum', listed.slice(0, MOST_LISTED));
  yield* each('examples', valuesOf(merged, 'examples').flatMap(listOf).slice(0, MOST_LISTED));
  if (listed.length > 0) yield* each('enum', [typeof value === 'number' ? -9999 : 'not-listed']);
  else if (typeof value === 'boolean') yield* each('enum', [!value]);
  else if (typeof value === 'number') yield* ofNumber(merged, value);
  else if (typeof value === 'string') yield* ofString(merged, value);
  else if (depth < DEEPEST && Array.isArray(value)) yield* ofArray(merged, value, depth + 1);
  else if (depth < DEEPEST && isJsonObject(value)) yield* ofObject(merged, value, depth + 1);
  // No handler could take these for the right type, as it might take "5" for 5.
  yield* each('type', [typeof value === 'string' ? { wrong: 'type' } : 'wrong type']);
}

function* ofNumber(merged: MergedSchema, value: number): Generator<Variant> {
  for (const [keyword, outward] of [
    ['minimum', -1],
    ['exclusiveMinimum', -1],
    ['maximum', 1],
    ['exclusiveMaximum', 1],
  ] as const) {
    const bound = boundOf(merged, keyword);
    if (Math.abs(bound) > LARGEST.number) continue;
    // A handler that refuses 0 only because it is falsy still takes the number past it.
    for (const step of [0, -1, 1, 2]) yield { value: bound + step * outward, keyword };
  }
  yield* [0, -1].map((other) => ({ value: other, keyword: 'minimum' }));
  const [step] = stepsOf(merged);
  yield { value: value + (step ?? 1) / 2, keyword: step ? 'multipleOf' : 'type' };
}

function* ofString(merged: MergedSchema, value: string): Generator<Variant> {
  for (const [keyword, outward] of [
    ['minLength', -1],
    ['maxLength', 1],
  ] as const) {
    const bound = boundOf(merged, keyword);
    if (bound < 0 || bound > LARGEST.string) continue;
    for (const length of [bound, Math.max(bound + outward, 0)]) {
      yield { value: value.padEnd(length, value.at(-1) ?? 'x').slice(0, length), keyword };
    }
  }
  const hasPattern = patternsOf(merged).length > 0;
  if (hasPattern || textOf(merged, 'format')) {
    // The same length keeps the other keywords satisfied.
    yield { value: '?'.repeat(value.length || 1), keyword: hasPattern ? 'pattern' : 'format' };
  } else {
    for (const other of ['', ' ', `Zoë’s "5%" (a&b) 🎟`])
      yield { value: other, keyword: 'minLength' };
  }
}

function* ofArray(merged: MergedSchema, items: Json[], depth: number): Generator<Variant> {
  const itemSchema = branchesOf(merged.root, itemSchemas(merged, 0));
  const first = items[0] ?? sampleFor(merged.root, itemSchemas(merged, 0), '');
  yield { value: [], keyword: 'minItems' };
  if (first === undefined) return;
  const [min, max] = [boundOf(merged, 'minItems'), boundOf(merged, 'maxItems')];
  if (min > 1) yield { value: items.slice(0, min - 1), keyword: 'minItems' };
  for (const length of max >= 0 && max <= LARGEST.array ? [max, max + 1] : []) {
    const value = Array.from({ length }, (_, index) => items[index] ?? first);
    yield { value, keyword: 'maxItems' };
  }
  if (wantsUnique(merged))
    yield { value: [first, first, ...items.slice(2)], keyword: 'uniqueItems' };
  for (const { value, keyword } of ofValue(itemSchema, first, depth)) {
    yield { value: [value, ...items.slice(1)], keyword };
  }
}

function* ofObject(
  merged: MergedSchema,
  object: JsonObject,
  depth: number,
): Generator<Variant<JsonObject>> {
  for (const name of propertyNamesOf(merged).slice(0, MOST_PROPERTIES)) {
    if (depth === 0 && CONVENTIONS.includes(name)) continue;
    const schemas = propertySchemas(merged, name, matchesPattern);
    const property = branchesOf(merged.root, schemas);
    const given = ownValue(object, name);
    const held = given ?? sampleFor(merged.root, schemas, name);
    if (held === undefined) continue;
    if (given === undefined) yield { value: { ...object, [name]: held }, keyword: 'properties' };
    // A handler may well apply the default that its schema names.
    else if (valuesOf(property, 'default').length === 0) {
      yield { value: without(object, name), keyword: 'required' };
    }
    for (const { value, keyword } of ofValue(property, held, depth)) {
      yield { value: { ...object, [name]: value }, keyword };
    }
  }
}

export function sampleFor(root: JsonObject, schemas: Json[], name: string): Json | undefined {
  return new Sampler().find(mergeSchemas(root, schemas), { name, depth: 1, generous: false })
    ?.value;
}

export function without(object: JsonObject, name: string): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => key !== name));
}
