import { isJsonObject, ownValue, type Json, type JsonObject } from '../json/value.ts';
import { resolveRef } from '../schema/refs.ts';

const PASSWORD_NAME =
  /(password|passwd|passphrase|passcode|(^| )(pwd|pin|otp|cvv|cvc|secret|api ?key|(access|auth|refresh) ?token))s?( ?(confirm(ation)?|again|repeat|old|new|\d+))?$/;

/** True of `newPassword` and `api_key`, but not of `passwordHint` or `passport`. */
export function isPasswordName(name: string): boolean {
  const words = name.slice(-64).replace(/([a-z])([A-Z])|[\W_]+/g, '$1 $2');
  return PASSWORD_NAME.test(words.trim().toLowerCase());
}

/** A PIN is a single value. */
export function isMapPin(name: string, value: Json): boolean {
  return typeof value === 'object' && /pins?$/i.test(name.slice(-4));
}

export function isPasswordSchema(schema: Json | undefined): boolean {
  return ownValue(schema, 'format') === 'password' || ownValue(schema, 'writeOnly') === true;
}

/** Every schema that may apply to a value, in any branch: a doubt counts as a password. */
export function possibleSchemas(root: Json | undefined, given: (Json | undefined)[]): JsonObject[] {
  const found = new Set(given.filter(isJsonObject));
  for (const schema of found) {
    const { allOf, anyOf, oneOf, dependentSchemas, dependencies } = schema;
    const target = isJsonObject(root) && resolveRef(root, schema);
    const groups = [allOf, anyOf, oneOf, dependentSchemas, dependencies].flatMap(valuesOf);
    for (const next of [target, schema.then, schema.else, ...groups]) {
      if (isJsonObject(next)) found.add(next);
    }
  }
  return [...found];
}

/** The schemas of a property or an item. A page's `patternProperties` are assumed, never run. */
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
