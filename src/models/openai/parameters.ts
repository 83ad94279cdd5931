import { isJsonObject, ownValue, type Json, type JsonObject } from '../../core/json/value.ts';
import type { ToolDescriptor } from '../../core/tools/tool.ts';
import { parametersOf } from '../parameters.ts';

const REFUSED_AT_TOP = new Set(['anyOf', 'oneOf', 'allOf', 'enum', 'const', 'not']);
/** Their values are data, however much they look like a schema. */
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'examples']);

/**
 * OpenAI refuses a union at the top of a schema, and an array without `items`. The union moves into
 * the description, and its properties up a level. Calls are still checked by the page's own schema.
 */
export function acceptedParameters(tool: ToolDescriptor): Json {
  const entries = Object.entries(parametersOf(tool));
  const schema = Object.fromEntries(entries.filter(([key]) => !REFUSED_AT_TOP.has(key)));
  const moved = entries.filter(([key]) => REFUSED_AT_TOP.has(key));
  if (moved.length > 0) {
    const branches = moved.flatMap(([, value]) => (Array.isArray(value) ? value : []));
    const rule = `The arguments must also match: ${JSON.stringify(Object.fromEntries(moved))}`;
    schema.properties = { ...unitedProperties(branches), ...(schema.properties as JsonObject) };
    schema.description =
      typeof schema.description === 'string' ? `${schema.description}\n${rule}` : rule;
  }
  return withItems(schema);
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

function withItems(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withItems);
  if (!isJsonObject(schema)) return schema;
  const entries = Object.entries(schema).map(([key, value]): [string, Json] => [
    key,
    DATA_KEYWORDS.has(key) ? value : withItems(value),
  ]);
  const lacksItems = [schema.type].flat().includes('array') && schema.items === undefined;
  return Object.fromEntries(lacksItems ? [...entries, ['items', {}]] : entries);
}
