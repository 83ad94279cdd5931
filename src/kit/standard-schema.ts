import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { messageOf } from '../core/base/errors.ts';
import { toPointer } from '../core/base/json/pointer.ts';
import { isJsonObject, jsonCopy, type JsonObject, type Problem } from '../core/base/json/value.ts';
import { resolveRef } from '../core/tools/schema/refs.ts';
import { subschemas } from '../core/tools/schema/walk.ts';

/** A library may offer either half of the standard without the other. */
type Standard = StandardSchemaV1.Props & StandardJSONSchemaV1.Props;
type Side = 'input' | 'output';

interface ZodSchema {
  safeParseAsync(
    value: unknown,
  ): Promise<{ data?: unknown; error?: StandardSchemaV1.FailureResult }>;
}

const WITHOUT_JSON_SCHEMA = new Map([
  ['zod', 'Use zod 4.2 or later, and import it from "zod", not "zod/mini" or "zod/v3".'],
  ['valibot', 'Wrap it in toStandardJsonSchema() from @valibot/to-json-schema.'],
]);

/** Valibot refuses to convert a schema with these steps, where other libraries leave them out. */
const UNPUBLISHED_STEPS = [
  'check',
  'check_items',
  'partial_check',
  'raw_check',
  'trim',
  'trim_start',
  'trim_end',
  'to_lower_case',
  'to_upper_case',
  'normalize',
];
const LIBRARY_OPTIONS = new Map([['valibot', { ignoreActions: UNPUBLISHED_STEPS }]]);

const OTHER_KEYS = ['additionalProperties', 'unevaluatedProperties', 'patternProperties', 'allOf'];

/** A component gives its schemas again at every render. */
const converted = {
  input: new WeakMap<object, JsonObject>(),
  output: new WeakMap<object, JsonObject>(),
};

export function standardOf(schema: unknown): Partial<Standard> | undefined {
  const object = Object(schema) as { '~standard'?: Partial<Standard> };
  // The result of `z.toJSONSchema()` has a hidden `~standard`, but is meant as the JSON that it is.
  const isJson =
    Object.getPrototypeOf(object) === Object.prototype &&
    !Object.keys(object).includes('~standard');
  return isJson ? undefined : object['~standard'];
}

/** The JSON Schema that agents are given. Throws, with advice, if the library cannot make one. */
export function publishedSchema(schema: object | undefined, side: Side): object | undefined {
  const standard = standardOf(schema);
  if (!schema || !standard) return schema;
  if (!converted[side].has(schema)) {
    const json = convert(standard, side);
    converted[side].set(schema, side === 'input' ? asParameters(json) : inEnvelope(json));
  }
  return converted[side].get(schema);
}

/** Runs a value through a Standard Schema. Any other schema leaves it as it is. */
export async function parse(
  schema: object | undefined,
  value: unknown,
): Promise<{ value?: unknown; problems: Problem[] }> {
  const result = await validate(schema, value);
  if (!result.issues) return { value: result.value, problems: [] };
  const problems = Array.from(result.issues, ({ path = [], message }) => ({
    pointer: toPointer(
      Array.from(path, (step) => String(typeof step === 'object' ? step.key : step)),
    ),
    message,
  }));
  return { problems: problems.length > 0 ? problems : [{ pointer: '', message: 'Is not valid' }] };
}

async function validate(
  schema: unknown,
  value: unknown,
): Promise<StandardSchemaV1.Result<unknown>> {
  const standard = standardOf(schema);
  // Zod's standard `validate` runs an async refinement twice, and leaves one rejection unhandled.
  if (standard?.vendor === 'zod' && 'safeParseAsync' in (schema as object)) {
    const { data, error } = await (schema as ZodSchema).safeParseAsync(value);
    return error ?? { value: data };
  }
  return standard?.validate ? standard.validate(value) : { value };
}

function convert({ vendor = 'Standard', jsonSchema }: Partial<Standard>, side: Side): JsonObject {
  const subject = `Its ${side}Schema is a ${vendor} schema that`;
  if (typeof jsonSchema?.[side] !== 'function') {
    const advice = WITHOUT_JSON_SCHEMA.get(vendor) ?? 'Convert it to JSON Schema first.';
    throw new Error(`${subject} cannot give its JSON Schema. ${advice}`);
  }
  try {
    const options = { target: 'draft-2020-12', libraryOptions: LIBRARY_OPTIONS.get(vendor) };
    return jsonCopy(jsonSchema[side](options)) as JsonObject;
  } catch (error) {
    throw new Error(`${subject} JSON Schema cannot express: ${messageOf(error)}`, { cause: error });
  }
}

/**
 * Closes the input's object, unless it says what other keys may hold. Most libraries would drop a
 * misspelt `dryRun` without a word, and the tool would then act.
 */
function asParameters(root: JsonObject): JsonObject {
  const forms = new Set([root]);
  for (const form of forms) {
    const options = [form.anyOf, form.oneOf, resolveRef(root, form)].flat().filter(isJsonObject);
    for (const option of options) forms.add(option as JsonObject);
    const isSilent = options.length === 0 && !OTHER_KEYS.some((keyword) => keyword in form);
    if (form.type === 'object' && isSilent) form.additionalProperties = false;
  }
  // Clients ask for the type at the root, where a union or a reference has none.
  return forms.size > 1 ? { type: 'object', ...root } : root;
}

/** A Standard Schema describes a result's data, but an agent gets the envelope around it. */
function inEnvelope({ $schema, ...data }: JsonObject): JsonObject {
  // References below an `$id` are read from there, wherever that schema is put.
  for (const { schema } of '$id' in data ? [] : subschemas(data)) {
    if (typeof schema.$ref === 'string') {
      schema.$ref = schema.$ref.replace(/^#(?=\/|$)/, '#/properties/data');
    }
  }
  return {
    ...($schema !== undefined && { $schema }),
    type: 'object',
    properties: {
      status: { type: 'string', enum: ['ok', 'error'] },
      data,
      code: { type: 'string' },
      message: { type: 'string' },
      meta: { type: 'object' },
    },
    required: ['status', 'meta'],
  };
}
