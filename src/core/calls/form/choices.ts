import type { Json } from '../../base/json/value.ts';
import { fingerprint } from '../../tools/schema/equal.ts';
import {
  enumsOf,
  isOfType,
  mergeSchemas,
  textOf,
  typesOf,
  unionsOf,
  type MergedSchema,
} from '../../tools/schema/merged.ts';

export interface Choice {
  value: Json;
  title?: string;
}

const MOST_OPTIONS = 20_000;
const DEEPEST = 8;

/**
 * All the values that a schema allows, if it lists them: by `enum`, `const`, booleans, null, or
 * unions of those.
 */
export function choicesOf(merged: MergedSchema): Choice[] | undefined {
  let budget = MOST_OPTIONS;

  const ofUnion = (options: Json[], depth: number): Choice[] | undefined => {
    const all: Choice[][] = [];
    for (const option of options) {
      if (--budget < 0 || depth > DEEPEST) return undefined;
      const own = mergeSchemas(merged.root, [option]);
      const choices = own.impossible ? [] : list(own, depth + 1);
      if (!choices) return undefined;
      const title = textOf(own, 'title');
      all.push(choices.length === 1 ? [{ title, ...choices[0]! }] : choices);
    }
    return all.flat();
  };

  const list = (own: MergedSchema, depth: number): Choice[] | undefined => {
    const types = typesOf(own);
    const lists = [
      ...unionsOf(own).map((options) => ofUnion(options, depth)),
      ...enumsOf(own).map((values) => values.map((value) => ({ value }))),
      types?.every((type) => type === 'boolean' || type === 'null')
        ? [true, false, null].map((value) => ({ value }))
        : undefined,
    ].filter((choices) => choices !== undefined);
    if (lists.length === 0) return undefined;
    return common(lists).filter(
      ({ value }) => types?.some((type) => isOfType(value, type)) ?? true,
    );
  };

  return list(merged, 0);
}

/** The choices that are in every list, without duplicates. */
function common([first, ...others]: Choice[][]): Choice[] {
  const sets = others.map((choices) => new Set(choices.map(({ value }) => fingerprint(value))));
  const byValue = new Map(first!.map((choice) => [fingerprint(choice.value), choice]));
  return [...byValue]
    .filter(([key]) => sets.every((set) => set.has(key)))
    .map(([, choice]) => choice);
}
