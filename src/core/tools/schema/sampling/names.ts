import { isJsonObject, type Json } from '../../../base/json/value.ts';
import { Matcher } from '../fits.ts';
import { matchesPattern } from '../pattern.ts';
import { entriesOf, enumsOf, mergeSchemas, valuesOf, type MergedSchema } from '../merged.ts';
import { strings } from './scalars.ts';

/** For each way in which an object takes names of the caller's choice, a schema of those names. */
export function freeNameSchemas(merged: MergedSchema): Json[] {
  const patterns = valuesOf(merged, 'patternProperties').flatMap(entriesOf);
  const isOpen = valuesOf(merged, 'additionalProperties').some(isJsonObject);
  return [...patterns.map(([pattern]) => ({ pattern })), ...(isOpen ? [true] : [])];
}

/** Names for an object that needs more properties than it requires. */
export function* spareNames(merged: MergedSchema, declared: string[]): Generator<string> {
  yield* declared;
  const rules = valuesOf(merged, 'propertyNames');
  const names = mergeSchemas(merged.root, [...rules, freeNameSchemas(merged)[0] ?? true]);
  for (const name of enumsOf(names)[0] ?? strings(names, '')) {
    if (typeof name === 'string' && new Matcher(matchesPattern).fits(names, name)) yield name;
  }
}
