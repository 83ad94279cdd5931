import { isJsonObject, type Json } from '../../base/json/value.ts';
import { Sampler } from './sampling/sampler.ts';
import { mergeSchemas } from './merged.ts';
import { validate } from './validate.ts';

export interface SampleOptions {
  /** Leaves out every property that is not required. */
  requiredOnly?: boolean;
}

/**
 * Makes a value that the schema accepts, the same one every time. It prefers the author's examples
 * and defaults, and gives a near miss if its bounded search fails. It runs the schema's patterns,
 * so call it through `SchemaJobs`.
 */
export function sampleOf(schema: Json, { requiredOnly = false }: SampleOptions = {}): Json {
  const merged = mergeSchemas(isJsonObject(schema) ? schema : {}, [schema]);
  const find = (generous: boolean, lenient = false): { value: Json } | undefined =>
    new Sampler({ lenient }).find(merged, { name: '', depth: 0, generous });

  const full = requiredOnly ? undefined : find(true);
  if (full && isValid(schema, full.value)) return full.value;
  const least = find(false);
  if (least && isValid(schema, least.value)) return least.value;
  return (full ?? least ?? find(!requiredOnly, true))?.value ?? null;
}

/** The search checks only the common keywords, so its result is validated afterwards. */
function isValid(schema: Json, value: Json): boolean {
  try {
    return validate(schema, value).length === 0;
  } catch {
    return false;
  }
}
