import { isJsonObject, type Json } from '../../json/value.ts';
import { entriesOf, propertyNamesOf, propertySchemas, requiredOf, valuesOf } from '../shape.ts';
import type { Tag } from './options.ts';
import type { FormSchema, Plan } from './plan.ts';

export interface Property {
  name: string;
  required: boolean;
  schemas: Json[];
}

/** The fields that an object's plan names. A tag comes before those that depend on it. */
export function propertiesOf(form: FormSchema, { shape, tags }: Plan): Property[] {
  const required = new Set(requiredOf(shape));
  const common = valuesOf({ ...shape, parts: shape.parts.slice(0, 1) }, 'properties');
  const names = new Set([
    ...common.flatMap(entriesOf).map(([name]) => name),
    ...tags.map(({ name }) => name),
    ...propertyNamesOf(shape),
  ]);
  return [...names]
    .map((name): Property => {
      const tag = tags.find((each) => each.name === name);
      return {
        name,
        required: required.has(name) || tag?.required === true,
        schemas: tag ? [tagSchema(tag)] : propertySchemas(shape, name, form.test),
      };
    })
    .filter(({ required, schemas }) => required || !schemas.includes(false));
}

/** A tag offers the values of all its options, not only of the one now taken. */
function tagSchema({ choices, description = '' }: Tag): Json {
  const anyOf = choices.flat().map(({ value, title = '' }) => ({ const: value, title }));
  return { anyOf, description };
}

/** Whether the author meant the object to take names of the caller's choice. */
export function takesFreeNames({ shape, tags }: Plan): boolean {
  if (valuesOf(shape, 'patternProperties').length > 0) return true;
  const others = [
    ...valuesOf(shape, 'additionalProperties'),
    ...valuesOf(shape, 'unevaluatedProperties'),
  ];
  if (others.length > 0) return !others.includes(false);
  return tags.length === 0 && valuesOf(shape, 'properties').length === 0;
}

/** The schemas of a name that the user typed. Until it matches a pattern, the first one's. */
export function freeSchemas(form: FormSchema, { shape }: Plan, name: string): Json[] {
  const own = propertySchemas(shape, name, form.test).filter(isJsonObject);
  if (own.length > 0) return own;
  const patterned = valuesOf(shape, 'patternProperties').flatMap(entriesOf);
  const others = [
    ...patterned.map(([, schema]) => schema),
    ...valuesOf(shape, 'unevaluatedProperties'),
  ];
  return others.filter(isJsonObject).slice(0, 1);
}
