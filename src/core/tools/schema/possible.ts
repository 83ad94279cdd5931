import { isJsonObject, type Json, type JsonObject } from '../../base/json/value.ts';
import { resolveRef } from './refs.ts';

/** Every schema that may apply to a value: the given ones, and all their references and branches. */
export function possibleSchemas(
  root: Json | undefined,
  given: readonly (Json | undefined)[],
): JsonObject[] {
  const found = new Set(given.filter(isJsonObject));
  for (const schema of found) {
    const { allOf, anyOf, oneOf, dependentSchemas, dependencies } = schema;
    const target = isJsonObject(root) && resolveRef(root, schema);
    const members = [allOf, anyOf, oneOf, dependentSchemas, dependencies].flatMap((group) =>
      typeof group === 'object' && group !== null ? Object.values(group) : [],
    );
    for (const next of [target, ...members, schema.then, schema.else]) {
      if (isJsonObject(next)) found.add(next);
    }
  }
  return [...found];
}
