import { isJsonObject, type Json } from '../../../base/json/value.ts';
import type { KeywordKind } from '../../../tools/schema/keywords.ts';
import { JSON_TYPES, type JsonType } from '../../../tools/schema/merged.ts';

interface Demand {
  holds: (value: Json) => boolean;
  wanted: string;
}

const isSchema = (value: Json): boolean => typeof value === 'boolean' || isJsonObject(value);
const isType = (value: Json): boolean => JSON_TYPES.includes(value as JsonType);

function isSetOf(value: Json, isMember: (member: Json) => boolean): value is Json[] {
  return Array.isArray(value) && value.every(isMember) && new Set(value).size === value.length;
}

const isNames = (value: Json): boolean => isSetOf(value, (name) => typeof name === 'string');

const SCHEMA: Demand = { holds: isSchema, wanted: 'a schema (an object, true or false)' };
const NAMES: Demand = { holds: isNames, wanted: 'a list of unique names' };
const OBJECT: Demand = { holds: isJsonObject, wanted: 'an object' };

/**
 * What the metaschemas require of each kind of keyword and its members. Validating against the
 * metaschemas is too slow for a thousand tools, and its errors only say "matches no branch". A test
 * checks that this table agrees with them.
 */
export const DEMANDS: Record<KeywordKind, Demand & { members?: Demand }> = {
  schema: SCHEMA,
  schemaList: {
    holds: (value) => Array.isArray(value) && value.length > 0,
    wanted: 'a list of one or more schemas',
    members: SCHEMA,
  },
  schemaMap: { ...OBJECT, members: SCHEMA },
  items: SCHEMA,
  dependencies: {
    ...OBJECT,
    members: {
      holds: (value) => isSchema(value) || isNames(value),
      wanted: 'a schema or a list of names',
    },
  },
  names: NAMES,
  namesMap: { ...OBJECT, members: NAMES },
  type: {
    holds: (value) => isType(value) || (isSetOf(value, isType) && value.length > 0),
    wanted: `one of ${JSON_TYPES.join(', ')}, or a list of them`,
  },
  string: { holds: (value) => typeof value === 'string', wanted: 'a string' },
  anchor: {
    holds: (value) => typeof value === 'string' && /^[A-Za-z_][\w.:-]*$/.test(value),
    wanted: 'a plain name',
  },
  number: { holds: (value) => typeof value === 'number', wanted: 'a number' },
  positive: { holds: (value) => typeof value === 'number' && value > 0, wanted: 'above 0' },
  count: {
    holds: (value) => Number.isInteger(value) && (value as number) >= 0,
    wanted: 'a whole number, 0 or more',
  },
  boolean: { holds: (value) => typeof value === 'boolean', wanted: 'true or false' },
  list: { holds: Array.isArray, wanted: 'a list' },
  object: OBJECT,
  any: { holds: () => true, wanted: 'any value' },
};
