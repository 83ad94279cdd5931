import { isJsonObject, type Json } from '../../base/json/value.ts';
import {
  entriesOf,
  propertyNamesOf,
  propertySchemas,
  requiredOf,
  valuesOf,
} from '../../tools/schema/merged.ts';
import type { Tag } from './options.ts';
import type { FormSchema, Plan } from './plan.ts';

export interface Property {
  name: string;
  required: boolean;
  schemas: Json[];
}

/** The fields that an object's plan names. A tag comes before those that depend on it. */
export function propertiesOf(form: FormSchema, { merged, tags }: Plan): Property[] {
  const required = new Set(requiredOf(merged));
  const common = valuesOf({ ...merged, parts: merged.parts.slice(0, 1) }, 'properties');
  const names = new Set([
    ...common.flatMap(entriesOf).map(([name]) => name),
    ...tags.map(({ name }) => name),
    ...propertyNamesOf(merged),
  ]);
  return [...names]
    .map((name): Property => {
      const tag = tags.find((each) => each.name === name);
      return {
        name,
        required: required.has(name) || tag?.required === true,
        schemas: tag ? [tagSchema(tag)] : propertySchemas(merged, name, form.test),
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
export function takesFreeNames({ merged, tags }: Plan): boolean {
  if (valuesOf(merged, 'patternProperties').length > 0) return true;
  const others = [
    ...valuesOf(merged, 'additionalProperties'),
    ...valuesOf(merged, 'unevaluatedProperties'),
  ];
  if (others.length > 0) return !others.includes(false);
  return tags.length === 0 && valuesOf(merged, 'properties').length === 0;
}

/**
 * The schemas for a name that the user typed. If it matches no pattern yet, the first pattern's are
 * used.
 */
export function freeSchemas(form: FormSchema, { merged }: Plan, name: string): Json[] {
  const own = propertySchemas(merged, name, form.test).filter(isJsonObject);
  if (own.length > 0) return own;
  const patterned = valuesOf(merged, 'patternProperties').flatMap(entriesOf);
  const others = [
    ...patterned.map(([, schema]) => schema),
    ...valuesOf(merged, 'unevaluatedProperties'),
  ];
  return others.filter(isJsonObject).slice(0, 1);
}
