import { isJsonObject, ownValue, type Json, type JsonObject } from '../../base/json/value.ts';
import { describeBrokenRef, describeCyclicRef, refOf, resolveRef } from './refs.ts';

export const JSON_TYPES = [
  'string',
  'number',
  'integer',
  'boolean',
  'object',
  'array',
  'null',
] as const;
export type JsonType = (typeof JSON_TYPES)[number];

/** Runs a schema's pattern, wherever that is safe. */
export type PatternTest = (pattern: string, text: string) => boolean;

/** The schemas that all apply to one value, with `$ref` and `allOf` expanded. */
export interface MergedSchema {
  root: JsonObject;
  parts: JsonObject[];
  /** One of them is `false`. */
  impossible: boolean;
  /** A reference that could not be followed. */
  fault?: string;
}

const LONGEST_CHAIN = 200;

export function mergeSchemas(root: JsonObject, schemas: readonly Json[]): MergedSchema {
  return narrowed({ root, parts: [], impossible: false }, schemas);
}

export function narrowed(merged: MergedSchema, schemas: readonly Json[]): MergedSchema {
  const parts = new Set(merged.parts);
  let { impossible, fault } = merged;
  const add = (schema: Json, outer: Json[]): void => {
    if (schema === false) impossible = true;
    if (!isJsonObject(schema) || parts.has(schema)) return;
    parts.add(schema);
    const chain = [...outer, schema];
    const ref = refOf(schema);
    if (ref !== undefined) {
      const target = resolveRef(merged.root, schema);
      if (target === undefined) fault ??= describeBrokenRef(ref);
      else if (chain.includes(target) || chain.length > LONGEST_CHAIN) {
        fault ??= describeCyclicRef(ref);
      } else add(target, chain);
    }
    for (const part of listOf(schema.allOf)) add(part, chain);
  };
  for (const schema of schemas) add(schema, []);
  return { root: merged.root, parts: [...parts], impossible, fault };
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function entriesOf(value: Json | undefined): [string, Json][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

/** Each part's value for a keyword, the outermost first. */
export function valuesOf({ parts }: MergedSchema, keyword: string): Json[] {
  return parts.map((part) => part[keyword]).filter((value) => value !== undefined);
}

export function textOf(merged: MergedSchema, keyword: string): string | undefined {
  return valuesOf(merged, keyword).find((value) => typeof value === 'string');
}

/** The tightest of the parts' bounds, such as `minimum` or `maxItems`. Infinite if there is none. */
export function boundOf(merged: MergedSchema, keyword: string): number {
  const bounds = valuesOf(merged, keyword).filter((value) => typeof value === 'number');
  return /min/i.test(keyword)
    ? bounds.reduce((a, b) => Math.max(a, b), -Infinity)
    : bounds.reduce((a, b) => Math.min(a, b), Infinity);
}

export function isOfType(value: Json, type: JsonType): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (value === null) return type === 'null';
  return type === (Array.isArray(value) ? 'array' : typeof value);
}

/** The types that every part allows. `undefined`: no part names any. */
export function typesOf(merged: MergedSchema): JsonType[] | undefined {
  const lists = valuesOf(merged, 'type')
    .map((type) => [type].flat().filter((name) => JSON_TYPES.includes(name as JsonType)))
    .filter((list) => list.length > 0) as JsonType[][];
  if (lists.length === 0) return undefined;
  const allows = (list: JsonType[], type: JsonType): boolean =>
    list.includes(type) || (type === 'integer' && list.includes('number'));
  const types = [...new Set(lists.flat())].filter((type) =>
    lists.every((list) => allows(list, type)),
  );
  return types.includes('number') ? types.filter((type) => type !== 'integer') : types;
}

const TELLING_KEYWORDS: [JsonType, string[]][] = [
  ['object', ['properties', 'required', 'additionalProperties', 'patternProperties']],
  ['array', ['items', 'prefixItems', 'minItems', 'maxItems', 'contains']],
  ['string', ['pattern', 'format', 'minLength', 'maxLength']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
];

/** The type that a schema without `type` is written for. */
export function impliedType({ parts }: MergedSchema): JsonType | undefined {
  const isUsed = (keyword: string): boolean => parts.some((part) => keyword in part);
  return TELLING_KEYWORDS.find(([, keywords]) => keywords.some(isUsed))?.[0];
}

/** The options of each `anyOf` and `oneOf`. */
export function unionsOf({ parts }: MergedSchema): Json[][] {
  return parts
    .flatMap(({ anyOf, oneOf }) => [listOf(anyOf), listOf(oneOf)])
    .filter((options) => options.length > 0);
}

/** The lists of values that `const` and `enum` allow. */
export function enumsOf(merged: MergedSchema): Json[][] {
  const constants = valuesOf(merged, 'const').map((value) => [value]);
  return [...constants, ...valuesOf(merged, 'enum').filter((values) => Array.isArray(values))];
}

export function requiredOf(merged: MergedSchema): string[] {
  const names = valuesOf(merged, 'required').flatMap(listOf);
  return [...new Set(names.filter((name) => typeof name === 'string'))];
}

/** The properties that the merged schema names, in the author's order. */
export function propertyNamesOf(merged: MergedSchema): string[] {
  const declared = valuesOf(merged, 'properties').flatMap(entriesOf);
  return [...new Set([...declared.map(([name]) => name), ...requiredOf(merged)])];
}

export function propertySchemas({ parts }: MergedSchema, name: string, test: PatternTest): Json[] {
  return parts.flatMap(({ properties, patternProperties, additionalProperties }) => {
    const own = [
      ownValue(properties, name),
      ...entriesOf(patternProperties).map(([pattern, schema]) =>
        test(pattern, name) ? schema : undefined,
      ),
    ].filter((schema) => schema !== undefined);
    return own.length > 0 || additionalProperties === undefined ? own : [additionalProperties];
  });
}

function tupleOf({ prefixItems, items }: JsonObject): Json[] {
  return listOf(prefixItems ?? items);
}

/** How many leading items have a schema of their own. */
export function tupleLength({ parts }: MergedSchema): number {
  return parts.reduce((longest, part) => Math.max(longest, tupleOf(part).length), 0);
}

export function itemSchemas({ parts }: MergedSchema, index: number): Json[] {
  return parts
    .map((part) => {
      const rest = Array.isArray(part.items) ? part.additionalItems : part.items;
      return tupleOf(part)[index] ?? rest;
    })
    .filter((schema) => schema !== undefined);
}
