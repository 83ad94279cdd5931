import { isJsonObject, type Json, type JsonObject } from '../../base/json/value.ts';
import { fingerprint, isEqual } from './equal.ts';
import { isPatternFormat } from './pattern.ts';
import {
  boundOf,
  entriesOf,
  enumsOf,
  isOfType,
  itemSchemas,
  listOf,
  narrowed,
  propertySchemas,
  requiredOf,
  mergeSchemas,
  typesOf,
  valuesOf,
  type PatternTest,
  type MergedSchema,
} from './merged.ts';

const STEPS = 5000;
const DEPTH = 64;

/**
 * Checks values in order to choose among options and conditions. Unlike `validate`, it is safe on
 * any thread: it runs no pattern itself, and accepts everything once it reaches its step limit.
 */
export class Matcher {
  readonly #test: PatternTest;
  #steps = STEPS;
  #depth = 0;

  constructor(test: PatternTest) {
    this.#test = test;
  }

  get stepsSpent(): number {
    return STEPS - this.#steps;
  }

  fits(merged: MergedSchema, value: Json): boolean {
    if (this.#steps <= 0 || this.#depth > DEPTH) return true;
    this.#steps -= 1 + merged.parts.length;
    this.#depth++;
    const whole = this.withConditions(merged, value);
    const fits =
      !whole.impossible &&
      (typesOf(whole)?.some((type) => isOfType(value, type)) ?? true) &&
      enumsOf(whole).every((values) => values.some((each) => isEqual(each, value))) &&
      this.#fitsItsType(whole, value) &&
      whole.parts.every((part) => this.#fitsLogic(whole.root, part, value));
    this.#depth--;
    return fits;
  }

  /** Adds what `if`, `then`, `else` and dependencies ask of this value. */
  withConditions(merged: MergedSchema, value: Json): MergedSchema {
    let whole = merged;
    for (let index = 0; index < whole.parts.length && this.#steps > 0; index++) {
      const added = this.#consequences(whole.root, whole.parts[index]!, value);
      if (added.length > 0) whole = narrowed(whole, added);
    }
    return whole;
  }

  #consequences(root: JsonObject, part: JsonObject, value: Json): Json[] {
    const added = [part.dependencies, part.dependentRequired, part.dependentSchemas]
      .flatMap(entriesOf)
      .filter(([name]) => isJsonObject(value) && Object.hasOwn(value, name))
      .map(([, needs]): Json => (Array.isArray(needs) ? requiring(needs) : needs));
    if (part.if === undefined) return added;
    return [
      ...added,
      (this.fits(mergeSchemas(root, [part.if]), value) ? part.then : part.else) ?? true,
    ];
  }

  #fitsLogic(root: JsonObject, { not, anyOf, oneOf }: JsonObject, value: Json): boolean {
    const fits = (schema: Json): boolean => this.fits(mergeSchemas(root, [schema]), value);
    return (
      (not === undefined || !fits(not)) &&
      (anyOf === undefined || listOf(anyOf).some(fits)) &&
      (oneOf === undefined || listOf(oneOf).filter(fits).length === 1)
    );
  }

  #fitsItsType(merged: MergedSchema, value: Json): boolean {
    const within = (size: number, min: string, max: string): boolean =>
      size >= boundOf(merged, min) && size <= boundOf(merged, max);
    const fits = (schemas: Json[], child: Json): boolean =>
      schemas.length === 0 || this.fits(mergeSchemas(merged.root, schemas), child);

    if (typeof value === 'number') {
      return (
        within(value, 'minimum', 'maximum') &&
        value > boundOf(merged, 'exclusiveMinimum') &&
        value < boundOf(merged, 'exclusiveMaximum') &&
        stepsOf(merged).every((step) => Number.isInteger(rounded(value / step)))
      );
    }
    if (typeof value === 'string') {
      return (
        within(Array.from(value).length, 'minLength', 'maxLength') &&
        patternsOf(merged).every((pattern) => this.#test(pattern, value))
      );
    }
    if (Array.isArray(value)) {
      return (
        within(value.length, 'minItems', 'maxItems') &&
        (!wantsUnique(merged) || new Set(value.map(fingerprint)).size === value.length) &&
        value.every((item, index) => fits(itemSchemas(merged, index), item)) &&
        valuesOf(merged, 'contains').every((schema) => value.some((item) => fits([schema], item)))
      );
    }
    if (!isJsonObject(value)) return true;
    const names = Object.keys(value);
    return (
      within(names.length, 'minProperties', 'maxProperties') &&
      requiredOf(merged).every((name) => Object.hasOwn(value, name)) &&
      names.every((name) => fits(valuesOf(merged, 'propertyNames'), name)) &&
      names.every((name) => fits(propertySchemas(merged, name, this.#test), value[name]!))
    );
  }
}

const requirements = new WeakMap<Json[], JsonObject>();

/** Always the same object for one list, since merged schemas are compared by their parts. */
function requiring(names: Json[]): JsonObject {
  if (!requirements.has(names)) requirements.set(names, { required: names });
  return requirements.get(names)!;
}

export function patternsOf(merged: MergedSchema): string[] {
  const patterns = valuesOf(merged, 'pattern').filter((pattern) => typeof pattern === 'string');
  return [...patterns, ...valuesOf(merged, 'format').filter(isPatternFormat)];
}

export function stepsOf(merged: MergedSchema): number[] {
  return valuesOf(merged, 'multipleOf').filter(
    (step): step is number => typeof step === 'number' && step > 0,
  );
}

export function wantsUnique(merged: MergedSchema): boolean {
  return valuesOf(merged, 'uniqueItems').includes(true);
}

/** Drops the noise of binary fractions: 0.30000000000000004 is 0.3. */
export function rounded(number: number): number {
  return Number(number.toPrecision(15));
}
