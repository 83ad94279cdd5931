import { stringify } from 'safe-stable-stringify';
import { groupBy } from '../../../base/group-by.ts';
import { isJsonObject, type Json } from '../../../base/json/value.ts';
import { quote } from '../../../secrets/quote.ts';
import { valuesAt, type Alternative } from './alternatives.ts';

/** Schemas that all apply to one value. None: anything passes. */
export type Conjunction = Json[];

function gather(entries: [string, Json][]): Map<string, Conjunction> {
  const groups = groupBy(entries, ([key]) => key);
  return new Map([...groups].map(([key, group]) => [key, group.map(([, schema]) => schema)]));
}

function entriesAt(alternative: Alternative, keyword: string): [string, Json][] {
  return valuesAt(alternative, keyword).filter(isJsonObject).flatMap(Object.entries);
}

export function propertiesOf(alternative: Alternative): Map<string, Conjunction> {
  return gather(entriesAt(alternative, 'properties'));
}

/** The discriminator of one object in a union, such as `{"kind":"card"}`. */
export function tagOf(alternative: Alternative): string | undefined {
  const fixed = entriesAt(alternative, 'properties').flatMap(([name, schema]) => {
    const values =
      isJsonObject(schema) && (schema.const === undefined ? schema.enum : [schema.const]);
    return Array.isArray(values) && values.length === 1 ? [[name, values[0]!] as const] : [];
  });
  if (alternative.type !== 'object' || fixed.length === 0) return undefined;
  return quote(Object.fromEntries(fixed.sort(([a], [b]) => a.localeCompare(b))));
}

export function requiredOf(alternative: Alternative): Set<Json> {
  return new Set(valuesAt(alternative, 'required').flat());
}

export function otherPropertiesOf(alternative: Alternative): Conjunction {
  return ['additionalProperties', 'unevaluatedProperties'].flatMap((word) =>
    valuesAt(alternative, word),
  );
}

/** The schemas of an array's first items, then of all the rest, whichever draft wrote them. */
export function itemsOf({ parts }: Alternative): { first: Conjunction[]; rest: Conjunction } {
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
 * The remaining constraints, keyed by their keyword and trigger. Narrowing one narrows the whole
 * schema, so they are compared like any other schema.
 */
export function conditionsOf(alternative: Alternative): Map<string, Conjunction> {
  const entries: [string, Json][] = [];
  const add = (keyword: string, trigger: Json | undefined, schema: Json | undefined): void => {
    if (schema !== undefined) entries.push([`${keyword} ${constraintsIn(trigger)}`, schema]);
  };
  for (const part of alternative.parts) {
    add('then', part.if, part.then);
    add('else', part.if, part.else);
    add('contains', [part.minContains ?? 1, part.maxContains ?? null], part.contains);
    add('propertyNames', null, part.propertyNames);
    if (part.not !== undefined) add('not', part.not, true);
  }
  for (const [pattern, schema] of entriesAt(alternative, 'patternProperties')) {
    add('patternProperties', pattern, schema);
  }
  for (const keyword of ['dependencies', 'dependentRequired', 'dependentSchemas']) {
    for (const [name, demand] of entriesAt(alternative, keyword)) {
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
