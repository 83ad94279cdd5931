import { toPointer, type Path } from '../base/json/pointer.ts';
import { ownValue, type Json, type JsonObject } from '../base/json/value.ts';
import type { SchemaNode } from '../tools/schema/walk.ts';
import type { Tool } from '../tools/tool.ts';
import { secretNameOf } from './names.ts';
import { isPlaceholder } from './shapes.ts';

/** What tells which of a tool's arguments are secret. `{}` goes by their names alone. */
export interface SecretHints extends Partial<
  Pick<Tool, 'origin' | 'name' | 'inputSchema' | 'form'>
> {
  /** The fields that the user has declared not secret, as `fieldOf` names them. */
  notSecret?: readonly string[];
}

/** A PIN is a single value, so an object or a list of that name is something else. */
export function isMapPin(name: string, value: Json): boolean {
  return typeof value === 'object' && /pins?$/i.test(name.slice(-4));
}

export function isPasswordSchema(schema: Json | undefined): boolean {
  const declared = ownValue(schema, 'x-secret');
  if (typeof declared === 'boolean') return declared;
  return ownValue(schema, 'format') === 'password' || ownValue(schema, 'writeOnly') === true;
}

/** The schema says that its value is not a secret, whatever the field is called. */
export function isNotSecretSchema(schema: JsonObject): boolean {
  return schema['x-secret'] === false;
}

/** The `const` or `default` of a parameter for a credential, if that looks like a real one. */
export function presetCredential({
  key,
  schema,
}: Pick<SchemaNode, 'key' | 'schema'>): { keyword: string; value: string } | undefined {
  const keyword = schema.const === undefined ? 'default' : 'const';
  const value = schema[keyword];
  if (typeof value !== 'string' || isNotSecretSchema(schema)) return undefined;
  // A `pin` or a `writeOnly` value is too often harmless.
  const kind = secretNameOf(String(key));
  const isCredential =
    kind === 'password' || kind === 'token' || isPasswordSchema({ ...schema, writeOnly: false });
  const looksReal = /^\S{8,}$/.test(value) && /\d/.test(value) && !isPlaceholder(value);
  return isCredential && looksReal ? { keyword, value } : undefined;
}

/** Names a field for all calls of a tool: its JSON Pointer, with `*` for each index. */
export function fieldOf(path: Path): string {
  return toPointer(path.map((key) => (/^\d+$/.test(String(key)) ? '*' : key)));
}

/** The schemas of a property or an item. All `patternProperties` count: running one may hang. */
export function memberSchemas(schema: JsonObject, key: string | number): (Json | undefined)[] {
  if (typeof key === 'number') {
    const tuple = schema.prefixItems ?? schema.items;
    const own = Array.isArray(tuple) ? tuple[key] : undefined;
    return own === undefined ? [schema.items, schema.additionalItems] : [own];
  }
  const own = ownValue(schema.properties, key);
  if (own !== undefined) return [own];
  return [schema.additionalProperties, ...valuesOf(schema.patternProperties)];
}

function valuesOf(value: Json | undefined): Json[] {
  return typeof value === 'object' && value !== null ? Object.values(value) : [];
}
