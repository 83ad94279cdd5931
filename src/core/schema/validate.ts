import { compileSchema, type JsonSchema } from 'json-schema-library';
import type { Json, Problem } from '../json/value.ts';

/** Has no time limit, and a page's `pattern` may never finish: run it where it can be ended. */
export function validate(schema: Json, value: Json): Problem[] {
  const { errors } = compileSchema(schema as JsonSchema).validate(value);
  return errors.map(({ message, data }) => ({ pointer: data.pointer.slice(1), message }));
}
