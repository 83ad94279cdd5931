import {
  isJsonObject,
  type Json,
  type JsonObject,
  type Problem,
} from '../../../base/json/value.ts';
import { fingerprint, isEqual } from '../../../tools/schema/equal.ts';
import { valueInResult } from '../../../calls/known-values.ts';
import { isIdName } from '../../../tools/schema/name-words.ts';
import { matchesPattern } from '../../../tools/schema/pattern.ts';
import { sampleOf } from '../../../tools/schema/sample.ts';
import {
  itemSchemas,
  listOf,
  propertySchemas,
  mergeSchemas,
  type MergedSchema,
} from '../../../tools/schema/merged.ts';
import { validate } from '../../../tools/schema/validate.ts';
import type { TimeLimitedJobs } from '../../../base/time-limit.ts';
import { knownFor, randomInputs, type Known } from './random.ts';
import { smallerArguments } from './shrink.ts';
import { variantsOf } from './variants.ts';

/** Arguments that break exactly one keyword of their schema. */
export interface InvalidInput {
  args: JsonObject;
  keyword: string;
  problem: Problem;
}

/** How many of the known values each parameter gets in the likeliest inputs. */
const KNOWN_TRIES = 3;
const MOST_SMALLER = 40;
/** The most candidates that one job validates, so that it ends well within its time limit. */
const MOST_TRIED = 400;

/** Valid variants that take another path through a handler come before those that only stretch it. */
const VALID_ORDER = ['enum', 'examples', 'properties'];
/** Breaking the first of these does the most harm, and makes the clearest finding. */
const INVALID_ORDER =
  'minimum exclusiveMinimum maximum exclusiveMaximum enum required pattern maxLength minLength type'.split(
    ' ',
  );

/** The inputs that are likeliest to succeed, each as small as it can be. */
function likelyInputs(schema: JsonObject, known: Known): JsonObject[] {
  const merged = mergeSchemas(schema, [schema]);
  const [least, full] = [sampleOf(schema, { requiredOnly: true }), sampleOf(schema)];
  const withIds = Array.from({ length: KNOWN_TRIES }, (_, index) =>
    withKnown(least, merged, '', (name) => (isIdName(name) ? index : undefined), known),
  );
  const candidates = [
    ...listOf(schema.examples),
    withIds[0]!,
    withKnown(least, merged, '', () => 0, known),
    least,
    ...withIds,
    withKnown(full, merged, '', () => 0, known),
    full,
  ];
  return validOnes(schema, candidates, MOST_TRIED);
}

/** Valid inputs: `base`, `base` with one part at a boundary, and then seeded random ones. */
function validInputs(
  schema: JsonObject,
  base: JsonObject,
  { known, seed, count }: { known: Known; seed: number; count: number },
): JsonObject[] {
  const variants = inOrder(variantsOf(schema, base), VALID_ORDER).map(({ value }) => value);
  const boundaries = validOnes(schema, variants, Math.ceil(count * 0.7));
  return validOnes(
    schema,
    [base, ...boundaries, ...randomInputs(schema, known, seed, 3 * count)],
    count,
  );
}

/** Inputs that differ from `base` in one place, where they break one keyword. */
function invalidInputs(schema: JsonObject, base: JsonObject, count: number): InvalidInput[] {
  const inputs: (InvalidInput & { round: number })[] = [];
  const seen = new Set<string>();
  const rounds = new Map<string, number>();
  for (const { value: args, keyword } of inOrder(variantsOf(schema, base), INVALID_ORDER).slice(
    0,
    MOST_TRIED,
  )) {
    const [problem, ...others] = validate(schema, args);
    if (!problem || others.length > 0 || problem.message.startsWith('Cannot be checked')) continue;
    if (seen.has(fingerprint(args))) continue;
    seen.add(fingerprint(args));
    const round = rounds.get(problem.pointer) ?? 0;
    rounds.set(problem.pointer, round + 1);
    inputs.push({ args, keyword, problem, round });
  }
  // Each parameter gets one input before any gets a second, in case not all of them are sent.
  return inputs.sort((a, b) => a.round - b.round).slice(0, count);
}

/** Inputs that are one step smaller than `args`, and as valid or invalid as they are. */
function smallerInputs(schema: JsonObject, args: JsonObject): JsonObject[] {
  const problemsOf = (value: Json): Json => validate(schema, value).map((each) => ({ ...each }));
  const problems = problemsOf(args);
  // A wrong text stays as it is. A handler may take an empty one for a missing one, which proves less.
  const [broken] = validate(schema, args);
  const wrongIn = (value: Json): Json | undefined =>
    broken && valueInResult(JSON.stringify(value), broken.pointer);
  const keepsWrongText = (each: Json): boolean =>
    typeof wrongIn(args) !== 'string' || wrongIn(each) === wrongIn(args);
  return firstOf(
    smallerArguments(args),
    MOST_SMALLER,
    (each) => keepsWrongText(each) && isEqual(problemsOf(each), problems),
  );
}

/** The work that runs a schema's patterns, and so needs a time limit. It brings fast-check along. */
export const INPUT_JOBS = { likelyInputs, validInputs, invalidInputs, smallerInputs };

export type InputJobs = TimeLimitedJobs<typeof INPUT_JOBS>;

function validOnes(schema: JsonObject, candidates: Json[], count: number): JsonObject[] {
  const distinct = new Map(
    candidates.filter(isJsonObject).map((each) => [fingerprint(each), each]),
  );
  return firstOf(distinct.values(), count, (each) => validate(schema, each).length === 0);
}

function firstOf<T>(items: Iterable<T>, count: number, isWanted: (item: T) => boolean): T[] {
  const found: T[] = [];
  let tried = 0;
  for (const item of items) {
    if (found.length >= count || ++tried > MOST_TRIED) break;
    if (isWanted(item)) found.push(item);
  }
  return found;
}

function inOrder<T extends { keyword: string }>(variants: T[], order: string[]): T[] {
  const rankOf = ({ keyword }: T): number =>
    order.includes(keyword) ? order.indexOf(keyword) : order.length;
  return variants.sort((a, b) => rankOf(a) - rankOf(b));
}

/** Puts known values in the place of made-up ones. `pick` says which one a parameter gets, if any. */
function withKnown(
  value: Json,
  merged: MergedSchema,
  name: string,
  pick: (name: string) => number | undefined,
  known: Known,
): Json {
  const inner = (held: Json, schemas: Json[], key: string): Json =>
    withKnown(held, mergeSchemas(merged.root, schemas), key, pick, known);
  if (Array.isArray(value)) {
    return value.map((item, index) =>
      index > 0 ? item : inner(item, itemSchemas(merged, 0), name),
    );
  }
  if (isJsonObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, held]) => [
        key,
        inner(held, propertySchemas(merged, key, matchesPattern), key),
      ]),
    );
  }
  const index = pick(name);
  return index === undefined ? value : (knownFor(merged, name, known)[index] ?? value);
}
