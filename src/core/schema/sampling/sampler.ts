import { isJsonObject, type Json, type JsonObject } from '../../json/value.ts';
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
  shapeOf,
  tupleLength,
  typesOf,
  unionsOf,
  valuesOf,
  type JsonType,
  type Shape,
} from '../shape.ts';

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

  find(shape: Shape, place: Place, taken?: Set<string>): { value: Json } | undefined {
    if (place.depth > (this.#lenient ? GENEROUS_DEPTH : DEEPEST)) return undefined;
    if (shape.impossible || (shape.fault && !this.#lenient)) return undefined;
    let first: { value: Json } | undefined;
    for (const value of this.#candidates(shape, place, [])) {
      if (taken?.has(fingerprint(value))) continue;
      if (this.#fits(shape, value)) return { value };
      first ??= { value };
      if (this.#steps < 0) break;
    }
    return this.#lenient ? first : undefined;
  }

  #fits(shape: Shape, value: Json): boolean {
    const matcher = new Matcher(matchesPattern);
    const fits = matcher.fits(shape, value);
    this.#steps -= matcher.stepsSpent + (typeof value === 'string' ? value.length / 20 : 0);
    return fits;
  }

  *#candidates(shape: Shape, place: Place, decided: Json[][]): Generator<Json> {
    if (--this.#steps < 0 || shape.impossible || decided.length > DEEPEST) return;
    yield* valuesOf(shape, 'examples').flatMap(listOf);
    yield* valuesOf(shape, 'default').filter((value) => value !== null);

    const [listed] = enumsOf(shape);
    if (listed) return yield* listed.toSorted((a, b) => Number(isBlank(a)) - Number(isBlank(b)));

    const union = unionsOf(shape).find((options) => !decided.includes(options));
    for (const option of union?.toSorted(nullLast) ?? []) {
      yield* this.#candidates(narrowed(shape, [option]), place, [...decided, union!]);
    }
    if (union) return;

    const implied = impliedType(shape);
    const types = typesOf(shape) ?? new Set([implied ?? 'string', ...ANY_TYPE]);
    for (const type of [...types].sort((a, b) => Number(a === 'null') - Number(b === 'null'))) {
      yield* this.#ofType(type, shape, place);
    }
    for (const outcome of [...valuesOf(shape, 'then'), ...valuesOf(shape, 'else')]) {
      const next = narrowed(shape, [outcome]);
      if (next.parts.length > shape.parts.length)
        yield* this.#candidates(next, place, [...decided, []]);
    }
  }

  *#ofType(type: JsonType, shape: Shape, place: Place): Generator<Json> {
    if (type === 'string') yield* strings(shape, place.name);
    else if (type === 'number' || type === 'integer') yield* numbers(shape, type === 'integer');
    else if (type === 'boolean') yield* place.name === 'dryRun' ? [false, true] : [true, false];
    else if (type === 'null') yield null;
    else {
      const mayBeGenerous = place.generous && place.depth < GENEROUS_DEPTH;
      for (const generous of new Set([mayBeGenerous, false])) {
        const inner = { ...place, depth: place.depth + 1, generous };
        yield* type === 'array' ? this.#arrays(shape, inner) : this.#objects(shape, inner);
      }
    }
  }

  *#objects(shape: Shape, place: Place): Generator<JsonObject> {
    let members = new Map<string, Json>();
    let whole = shape;
    // What is filled in may bring a condition into force, which asks for more.
    for (let round = 0; round < 4; round++) {
      members = this.#members(whole, place, members);
      const value = Object.fromEntries(members);
      const next = new Matcher(matchesPattern).withConditions(shape, value);
      yield value;
      if (next.parts.length === shape.parts.length) break;
      whole = next;
    }
    // A further item of a list must differ from the earlier ones.
    const [name] = members.keys();
    if (name === undefined) return;
    const taken = new Set([fingerprint(members.get(name)!)]);
    for (let n = 0; n < 10; n++) {
      const other = this.find(propertyShape(whole, name), { ...place, name }, taken);
      if (!other) return;
      taken.add(fingerprint(other.value));
      yield Object.fromEntries(members.set(name, other.value));
    }
  }

  #members(shape: Shape, place: Place, earlier: Map<string, Json>): Map<string, Json> {
    const members = new Map<string, Json>();
    const fill = (name: string): void => {
      const property = propertyShape(shape, name);
      const kept = earlier.get(name);
      const value =
        kept !== undefined && this.#fits(property, kept)
          ? kept
          : this.find(property, { ...place, name })?.value;
      if (value !== undefined) members.set(name, value);
    };
    const required = new Set(requiredOf(shape));
    const declared = propertyNamesOf(shape);
    for (const name of declared) {
      if (place.generous || required.has(name) || earlier.has(name)) fill(name);
    }

    const isMap = place.generous && declared.length === 0 && freeNameSchemas(shape).length > 0;
    const least = Math.min(Math.max(boundOf(shape, 'minProperties'), Number(isMap)), MOST_ITEMS);
    for (const name of members.size < least ? spareNames(shape, declared) : []) {
      if (members.size >= least) break;
      if (!members.has(name)) fill(name);
    }
    return members;
  }

  *#arrays(shape: Shape, place: Place): Generator<Json[]> {
    const contains = valuesOf(shape, 'contains');
    const matching = contains.length > 0 ? Math.max(boundOf(shape, 'minContains'), 1) : 0;
    const wanted = place.generous ? Math.max(tupleLength(shape), 1) : 0;
    const least = Math.max(boundOf(shape, 'minItems'), matching, wanted);
    const length = Math.min(least, boundOf(shape, 'maxItems'), MOST_ITEMS);
    const taken = wantsUnique(shape) ? new Set<string>() : undefined;
    const items: Json[] = [];
    while (items.length < length) {
      const own = itemSchemas(shape, items.length);
      const schemas = items.length >= length - matching ? [...own, ...contains] : own;
      const item = this.find(shapeOf(shape.root, schemas), place, taken);
      if (!item) break;
      taken?.add(fingerprint(item.value));
      items.push(item.value);
    }
    yield items;
  }
}

function propertyShape(shape: Shape, name: string): Shape {
  return shapeOf(shape.root, propertySchemas(shape, name, matchesPattern));
}

function isBlank(value: Json): boolean {
  return value === null || value === '';
}

function nullLast(a: Json, b: Json): number {
  const isNull = (schema: Json): number => Number(isJsonObject(schema) && schema.type === 'null');
  return isNull(a) - isNull(b);
}
