import { isJsonObject, type Json, type JsonObject } from '../../../base/json/value.ts';
import { fingerprint } from '../equal.ts';
import { Matcher, wantsUnique } from '../fits.ts';
import { matchesPattern } from '../pattern.ts';
import { freeNameSchemas, spareNames } from './names.ts';
import { numbers, strings } from './scalars.ts';
import {
  boundOf,
  enumsOf,
  impliedType,
  itemSchemas,
  listOf,
  narrowed,
  propertyNamesOf,
  propertySchemas,
  requiredOf,
  mergeSchemas,
  tupleLength,
  typesOf,
  unionsOf,
  valuesOf,
  type JsonType,
  type MergedSchema,
} from '../merged.ts';

const STEPS = 100_000;
const DEEPEST = 32;
const MOST_ITEMS = 1000;
/** Deeper than this, only what is required is filled in, so that a recursive schema ends. */
const GENEROUS_DEPTH = 3;
const ANY_TYPE: JsonType[] = ['string', 'number', 'boolean', 'object', 'array', 'null'];

interface Place {
  /** Of the property, as a hint at what it holds. */
  name: string;
  depth: number;
  generous: boolean;
}

/** Tries candidates, the likeliest first, until one fits or its steps are spent. */
export class Sampler {
  /** Takes the first candidate where none fits. */
  readonly #lenient: boolean;
  #steps = STEPS;

  constructor({ lenient = false } = {}) {
    this.#lenient = lenient;
  }

  find(merged: MergedSchema, place: Place, taken?: Set<string>): { value: Json } | undefined {
    if (place.depth > (this.#lenient ? GENEROUS_DEPTH : DEEPEST)) return undefined;
    if (merged.impossible || (merged.fault && !this.#lenient)) return undefined;
    let first: { value: Json } | undefined;
    for (const value of this.#candidates(merged, place, [])) {
      if (taken?.has(fingerprint(value))) continue;
      if (this.#fits(merged, value)) return { value };
      first ??= { value };
      if (this.#steps < 0) break;
    }
    return this.#lenient ? first : undefined;
  }

  #fits(merged: MergedSchema, value: Json): boolean {
    const matcher = new Matcher(matchesPattern);
    const fits = matcher.fits(merged, value);
    this.#steps -= matcher.stepsSpent + (typeof value === 'string' ? value.length / 20 : 0);
    return fits;
  }

  *#candidates(merged: MergedSchema, place: Place, decided: Json[][]): Generator<Json> {
    if (--this.#steps < 0 || merged.impossible || decided.length > DEEPEST) return;
    yield* valuesOf(merged, 'examples').flatMap(listOf);
    yield* valuesOf(merged, 'default').filter((value) => value !== null);

    const [listed] = enumsOf(merged);
    if (listed) return yield* listed.toSorted((a, b) => Number(isBlank(a)) - Number(isBlank(b)));

    const union = unionsOf(merged).find((options) => !decided.includes(options));
    for (const option of union?.toSorted(nullLast) ?? []) {
      yield* this.#candidates(narrowed(merged, [option]), place, [...decided, union!]);
    }
    if (union) return;

    const implied = impliedType(merged);
    const types = typesOf(merged) ?? new Set([implied ?? 'string', ...ANY_TYPE]);
    for (const type of [...types].sort((a, b) => Number(a === 'null') - Number(b === 'null'))) {
      yield* this.#ofType(type, merged, place);
    }
    for (const outcome of [...valuesOf(merged, 'then'), ...valuesOf(merged, 'else')]) {
      const next = narrowed(merged, [outcome]);
      if (next.parts.length > merged.parts.length)
        yield* this.#candidates(next, place, [...decided, []]);
    }
  }

  *#ofType(type: JsonType, merged: MergedSchema, place: Place): Generator<Json> {
    if (type === 'string') yield* strings(merged, place.name);
    else if (type === 'number' || type === 'integer') yield* numbers(merged, type === 'integer');
    else if (type === 'boolean') yield* place.name === 'dryRun' ? [false, true] : [true, false];
    else if (type === 'null') yield null;
    else {
      const mayBeGenerous = place.generous && place.depth < GENEROUS_DEPTH;
      for (const generous of new Set([mayBeGenerous, false])) {
        const inner = { ...place, depth: place.depth + 1, generous };
        yield* type === 'array' ? this.#arrays(merged, inner) : this.#objects(merged, inner);
      }
    }
  }

  *#objects(merged: MergedSchema, place: Place): Generator<JsonObject> {
    let members = new Map<string, Json>();
    let whole = merged;
    // What is filled in may bring a condition into force, which asks for more.
    for (let round = 0; round < 4; round++) {
      members = this.#members(whole, place, members);
      const value = Object.fromEntries(members);
      const next = new Matcher(matchesPattern).withConditions(merged, value);
      yield value;
      if (next.parts.length === merged.parts.length) break;
      whole = next;
    }
    // A further item of a list must differ from the earlier ones.
    const [name] = members.keys();
    if (name === undefined) return;
    const taken = new Set([fingerprint(members.get(name)!)]);
    for (let n = 0; n < 10; n++) {
      const other = this.find(propertySchema(whole, name), { ...place, name }, taken);
      if (!other) return;
      taken.add(fingerprint(other.value));
      yield Object.fromEntries(members.set(name, other.value));
    }
  }

  #members(merged: MergedSchema, place: Place, earlier: Map<string, Json>): Map<string, Json> {
    const members = new Map<string, Json>();
    const fill = (name: string): void => {
      const property = propertySchema(merged, name);
      const kept = earlier.get(name);
      const value =
        kept !== undefined && this.#fits(property, kept)
          ? kept
          : this.find(property, { ...place, name })?.value;
      if (value !== undefined) members.set(name, value);
    };
    const required = new Set(requiredOf(merged));
    const declared = propertyNamesOf(merged);
    for (const name of declared) {
      if (place.generous || required.has(name) || earlier.has(name)) fill(name);
    }

    const isMap = place.generous && declared.length === 0 && freeNameSchemas(merged).length > 0;
    const least = Math.min(Math.max(boundOf(merged, 'minProperties'), Number(isMap)), MOST_ITEMS);
    for (const name of members.size < least ? spareNames(merged, declared) : []) {
      if (members.size >= least) break;
      if (!members.has(name)) fill(name);
    }
    return members;
  }

  *#arrays(merged: MergedSchema, place: Place): Generator<Json[]> {
    const contains = valuesOf(merged, 'contains');
    const matching = contains.length > 0 ? Math.max(boundOf(merged, 'minContains'), 1) : 0;
    const wanted = place.generous ? Math.max(tupleLength(merged), 1) : 0;
    const least = Math.max(boundOf(merged, 'minItems'), matching, wanted);
    const length = Math.min(least, boundOf(merged, 'maxItems'), MOST_ITEMS);
    const taken = wantsUnique(merged) ? new Set<string>() : undefined;
    const items: Json[] = [];
    while (items.length < length) {
      const own = itemSchemas(merged, items.length);
      const schemas = items.length >= length - matching ? [...own, ...contains] : own;
      const item = this.find(mergeSchemas(merged.root, schemas), place, taken);
      if (!item) break;
      taken?.add(fingerprint(item.value));
      items.push(item.value);
    }
    yield items;
  }
}

function propertySchema(merged: MergedSchema, name: string): MergedSchema {
  return mergeSchemas(merged.root, propertySchemas(merged, name, matchesPattern));
}

function isBlank(value: Json): boolean {
  return value === null || value === '';
}

function nullLast(a: Json, b: Json): number {
  const isNull = (schema: Json): number => Number(isJsonObject(schema) && schema.type === 'null');
  return isNull(a) - isNull(b);
}
