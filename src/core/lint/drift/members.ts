import { stringify } from 'safe-stable-stringify';
import { groupBy } from '../../group-by.ts';
import { isJsonObject, type Json } from '../../json/value.ts';
import { quote } from '../text/quote.ts';
import { valuesAt, type Shape } from './shape.ts';

/** Schemas that all apply to one value. None: anything passes. */
export type Conjunction = Json[];

function gather(entries: [string, Json][]): Map<string, Conjunction> {
  const groups = groupBy(entries, ([key]) => key);
  return new Map([...groups].map(([key, group]) => [key, group.map(([, schema]) => schema)]));
}

function entriesAt(shape: Shape, keyword: string): [string, Json][] {
  return valuesAt(shape, keyword).filter(isJsonObject).flatMap(Object.entries);
}

export function propertiesOf(shape: Shape): Map<string, Conjunction> {
  return gather(entriesAt(shape, 'properties'));
}

/** What tells one object of a union from the others, such as `{"kind":"card"}`. */
export function tagOf(shape: Shape): string | undefined {
  const fixed = entriesAt(shape, 'properties').flatMap(([name, schema]) => {
    const values =
      isJsonObject(schema) && (schema.const === undefined ? schema.enum : [schema.const]);
    return Array.isArray(values) && values.length === 1 ? [[name, values[0]!] as const] : [];
  });
  if (shape.type !== 'object' || fixed.length === 0) return undefined;
  return quote(Object.fromEntries(fixed.sort(([a], [b]) => a.localeCompare(b))));
}

export function requiredOf(shape: Shape): Set<Json> {
  return new Set(valuesAt(shape, 'required').flat());
}

export function otherPropertiesOf(shape: Shape): Conjunction {
  return ['additionalProperties', 'unevaluatedProperties'].flatMap((word) => valuesAt(shape, word));
}

/** The schemas of an array's first items, then of all the rest, whichever draft wrote them. */
export function itemsOf({ parts }: Shape): { first: Conjunction[]; rest: Conjunction } {
  const first: Conjunction[] = [];
  const rest: Conjunction = [];
  for (const { prefixItems, items, additionalItems, unevaluatedItems } of parts) {
    const [tuple, others] = Array.isArray(items) ? [items, additionalItems] : [prefixItems, items];
    if (Array.isArray(tuple)) tuple.forEach((schema, index) => (first[index] ??= []).push(schema));
    for (const schema of [others, unevaluatedItems]) if (schema !== undefined) rest.push(schema);
  }
  return { first, rest };
}

/**
 * The remaining constraints, each under its keyword and what sets it off. A narrower schema there
 * is a narrower whole, so they compare as any other schema does.
 */
export function conditionsOf(shape: Shape): Map<string, Conjunction> {
  const entries: [string, Json][] = [];
  const add = (keyword: string, trigger: Json | undefined, schema: Json | undefined): void => {
    if (schema !== undefined) entries.push([`${keyword} ${constraintsIn(trigger)}`, schema]);
  };
  for (const part of shape.parts) {
    add('then', part.if, part.then);
    add('else', part.if, part.else);
    add('contains', [part.minContains ?? 1, part.maxContains ?? null], part.contains);
    add('propertyNames', null, part.propertyNames);
    if (part.not !== undefined) add('not', part.not, true);
  }
  for (const [pattern, schema] of entriesAt(shape, 'patternProperties')) {
    add('patternProperties', pattern, schema);
  }
  for (const keyword of ['dependencies', 'dependentRequired', 'dependentSchemas']) {
    for (const [name, demand] of entriesAt(shape, keyword)) {
      add('dependencies', name, Array.isArray(demand) ? { required: demand } : demand);
    }
  }
  return gather(entries);
}

function constraintsIn(schema: Json | undefined): string | undefined {
  return stringify(schema, (key, value: unknown) =>
    (key === 'description' || key === 'title') && typeof value === 'string' ? undefined : value,
  );
}
