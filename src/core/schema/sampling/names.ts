import { isJsonObject, type Json } from '../../json/value.ts';
import { Matcher } from '../fits.ts';
import { matchesPattern } from '../pattern.ts';
import { entriesOf, enumsOf, shapeOf, valuesOf, type Shape } from '../shape.ts';
import { strings } from './scalars.ts';

/** For each way in which an object takes names of the caller's choice, a schema of those names. */
export function freeNameSchemas(shape: Shape): Json[] {
  const patterns = valuesOf(shape, 'patternProperties').flatMap(entriesOf);
  const isOpen = valuesOf(shape, 'additionalProperties').some(isJsonObject);
  return [...patterns.map(([pattern]) => ({ pattern })), ...(isOpen ? [true] : [])];
}

/** Names for an object that needs more properties than it requires. */
export function* spareNames(shape: Shape, declared: string[]): Generator<string> {
  yield* declared;
  const rules = valuesOf(shape, 'propertyNames');
  const names = shapeOf(shape.root, [...rules, freeNameSchemas(shape)[0] ?? true]);
  for (const name of enumsOf(names)[0] ?? strings(names, '')) {
    if (typeof name === 'string' && new Matcher(matchesPattern).fits(names, name)) yield name;
  }
}
