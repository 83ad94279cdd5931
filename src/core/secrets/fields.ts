import { toPointer, type Path } from '../json/pointer.ts';
import { ownValue, type Json, type JsonObject } from '../json/value.ts';
import type { Tool } from '../tools/tool.ts';

/** What tells which of a tool's arguments are secret. `{}` goes by their names alone. */
export interface SecretHints extends Partial<
  Pick<Tool, 'origin' | 'name' | 'inputSchema' | 'form'>
> {
  /** The fields that the user has declared not secret, as `fieldOf` names them. */
  notSecret?: readonly string[];
}

const PASSWORD_NAME =
  /(password|passwd|passphrase|passcode|(^| )(pwd|pin|otp|cvv|cvc|secret|api ?key|(access|auth|refresh) ?token))s?( ?(confirm(ation)?|again|repeat|old|new|\d+))?$/;

/** True of `newPassword` and `api_key`, but not of `passwordHint` or `passport`. */
export function isPasswordName(name: string): boolean {
  const words = name.slice(-64).replace(/([a-z])([A-Z])|[\W_]+/g, '$1 $2');
  return PASSWORD_NAME.test(words.trim().toLowerCase());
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
