import { isJsonObject, ownValue, type Json, type JsonObject } from '../../base/json/value.ts';
import { argumentsSchema, type ToolDescriptor } from '../tool.ts';
import { subschemas } from './walk.ts';

export const REFUSED_AT_TOP = new Set(['anyOf', 'oneOf', 'allOf', 'enum', 'const', 'not']);

/** The names that Anthropic's API takes for a top-level parameter. */
export const PORTABLE_PARAMETER = /^[\w.-]{1,64}$/;

/** The page's own schema. Arguments are always an object, and providers need the schema to say so. */
export function objectSchema(tool: ToolDescriptor): JsonObject {
  const schema = argumentsSchema(tool);
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  return { ...schema, type: 'object', properties };
}

/**
 * OpenAI and Anthropic refuse a union at the top of a schema, and OpenAI refuses an array without
 * `items`. The union moves into the description, and its properties move up a level. Calls are still
 * checked against the page's own schema.
 */
export function portableSchema(tool: ToolDescriptor): JsonObject {
  const entries = Object.entries(structuredClone(objectSchema(tool)));
  const schema = Object.fromEntries(entries.filter(([key]) => !REFUSED_AT_TOP.has(key)));
  const moved = entries.filter(([key]) => REFUSED_AT_TOP.has(key));
  if (moved.length > 0) {
    const branches = moved.flatMap(([, value]) => (Array.isArray(value) ? value : []));
    const rule = `The arguments must also match: ${JSON.stringify(Object.fromEntries(moved))}`;
    schema.properties = { ...unitedProperties(branches), ...(schema.properties as JsonObject) };
    schema.description =
      typeof schema.description === 'string' ? `${schema.description}\n${rule}` : rule;
  }
  for (const { schema: each } of subschemas(schema)) {
    if ([each.type].flat().includes('array')) each.items ??= {};
  }
  return schema;
}

function unitedProperties(branches: Json[]): JsonObject {
  const choices = new Map<string, Json[]>();
  for (const branch of branches) {
    const properties = ownValue(branch, 'properties');
    for (const [name, schema] of Object.entries(isJsonObject(properties) ? properties : {})) {
      if (!choices.has(name)) choices.set(name, []);
      choices.get(name)!.push(schema);
    }
  }
  return Object.fromEntries(
    [...choices].map(([name, anyOf]) => [name, anyOf.length === 1 ? anyOf[0]! : { anyOf }]),
  );
}

export interface AliasedSchema {
  schema: JsonObject;
  /** Gives the arguments of a call the page's own names again. */
  restore: (args: Json) => Json;
}

/** A portable schema in which a top-level name such as `user[email]` has an alias, `user_email_`. */
export function aliasedSchema(tool: ToolDescriptor): AliasedSchema {
  const schema = portableSchema(tool);
  const properties = schema.properties as JsonObject;
  const aliases = aliasesFor(Object.keys(properties));
  const realNames = new Map([...aliases].map(([name, alias]) => [alias, name]));
  schema.properties = renamed(properties, aliases);
  if (Array.isArray(schema.required)) {
    schema.required = schema.required.map((name) => aliases.get(name as string) ?? name);
  }
  return { schema, restore: (args) => (isJsonObject(args) ? renamed(args, realNames) : args) };
}

function aliasesFor(names: string[]): Map<string, string> {
  const taken = new Set(names);
  const aliases = new Map<string, string>();
  let number = 1;
  for (const name of names.filter((each) => !PORTABLE_PARAMETER.test(each))) {
    const stem = name.replace(/[^\w.-]/g, '_').slice(0, 56) || '_';
    let alias = stem;
    while (taken.has(alias)) alias = `${stem}_${++number}`;
    taken.add(alias);
    aliases.set(name, alias);
  }
  return aliases;
}

function renamed(object: JsonObject, names: ReadonlyMap<string, string>): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([name, value]) => [names.get(name) ?? name, value]),
  );
}
