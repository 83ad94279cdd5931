import type { Json, JsonObject } from '../../base/json/value.ts';
import { valuesOf, mergeSchemas } from '../../tools/schema/merged.ts';
import { entryOf, type Entry } from './entry.ts';
import { canShow, planField, type FormSchema, type Plan } from './plan.ts';
import { propertiesOf } from './properties.ts';

const MOST_FIELDS = 5000;

/**
 * What a field holds before the user touches it: its default, the only value that a required field
 * can have, or the same for each field of a required object. Nothing else is ever made up.
 */
export function initialEntry(
  form: FormSchema,
  schemas: readonly Json[],
  required: boolean,
  picks?: readonly number[],
): Entry | undefined {
  let budget = MOST_FIELDS;

  const visit = (own: readonly Json[], needed: boolean, outer: Json[]): Entry | undefined => {
    if (--budget < 0) return undefined;
    const ownPicks = outer.length === 0 ? picks : undefined;
    const [given] = valuesOf(mergeSchemas(form.root, own), 'default');
    const preset = given === undefined ? undefined : entryOf(given);
    // Authors write `default: null` for "none", where null is not allowed.
    if (preset && canShow(planField(form, own, preset, ownPicks), preset)) return preset;
    if (!needed) return undefined;

    const plan = planField(form, own, undefined, ownPicks);
    if (plan.control === 'choice' && plan.choices.length === 1)
      return entryOf(plan.choices[0]!.value);
    if (plan.control !== 'object' || recurs(plan, outer)) return undefined;
    const members = propertiesOf(form, plan)
      .map(({ name, schemas, required }, id) => ({
        id,
        key: name,
        entry: visit(schemas, required, [...outer, ...plan.merged.parts]),
      }))
      .filter(({ entry }) => entry);
    return { kind: 'object', members };
  };

  return visit(schemas, required, []);
}

/** Whether the field's schema is also one of its ancestors', which means that it is recursive. */
export function recurs({ merged }: Plan, outer: readonly Json[]): boolean {
  const hasFields = (part: JsonObject): boolean =>
    !!(part.properties ?? part.prefixItems ?? part.items);
  return merged.parts.some((part) => hasFields(part) && outer.includes(part));
}
