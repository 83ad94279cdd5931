import * as fc from 'fast-check';
import { isJsonObject, type Json, type JsonObject } from '../../../base/json/value.ts';
import { isIdName } from '../../../tools/schema/name-words.ts';
import { CONVENTIONS, without } from './variants.ts';

/** The most candidates for one list, text or number. Each may cost a call. */
const MOST_STEPS = 12;

/** An item that stays as it is, so that fast-check shrinks a list only by leaving items out. */
class Kept extends fc.Arbitrary<Json> {
  generate(): fc.Value<Json> {
    return new fc.Value(null, undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is Json {
    return true;
  }

  shrink(): fc.Stream<fc.Value<Json>> {
    return fc.Stream.nil();
  }
}

/** Arguments that are one step smaller, the largest steps first. They may break the schema. */
export function* smallerArguments(args: JsonObject): Generator<JsonObject> {
  yield* smallerObjects(args, CONVENTIONS);
}

function* smallerObjects(object: JsonObject, fixed: readonly string[]): Generator<JsonObject> {
  const names = Object.keys(object).filter((name) => !fixed.includes(name));
  for (const name of names) yield without(object, name);
  // A text often names something, which no shorter one does. So texts come last, and ids stay.
  const isText = (name: string): number => Number(typeof object[name] === 'string');
  for (const name of names.sort((a, b) => isText(a) - isText(b))) {
    if (isText(name) && isIdName(name)) continue;
    for (const value of smaller(object[name]!)) yield { ...object, [name]: value };
  }
}

function* smaller(value: Json): Generator<Json> {
  if (typeof value === 'number') {
    yield* Number.isSafeInteger(value)
      ? stepsOf(fc.maxSafeInteger(), value)
      : [0, Math.trunc(value) + 0].filter((each) => each !== value);
  } else if (typeof value === 'string') {
    for (const letters of shorter(Array.from(value))) yield letters.join('');
  } else if (Array.isArray(value)) {
    yield* shorter(value);
    for (const [index, item] of value.entries()) {
      for (const other of smaller(item)) yield value.with(index, other);
    }
  } else if (isJsonObject(value)) yield* smallerObjects(value, []);
}

function shorter<Item extends Json>(items: Item[]): Item[][] {
  return stepsOf<Json[]>(fc.array(new Kept()), items) as Item[][];
}

function stepsOf<T>(arbitrary: fc.Arbitrary<T>, value: T): T[] {
  return [...arbitrary.shrink(value, undefined).take(MOST_STEPS)].map((step) => step.value);
}
