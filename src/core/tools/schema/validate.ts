import { compileSchema, extendDraft, settings } from 'json-schema-library';
import type { JsonError, JsonSchema } from 'json-schema-library';
import { toPointer } from '../../base/json/pointer.ts';
import { isJsonObject, type Json, type JsonObject, type Problem } from '../../base/json/value.ts';
import { draftOf } from './validation/draft.ts';
import { patched, type Run } from './validation/keywords.ts';
import { wordError } from './validation/messages.ts';

// By default the library lets a property named `_id` into every closed object.
settings.propertyBlacklist = [];

type Check = (value: Json) => Problem[];

const compiled = new WeakMap<JsonObject, Check>();

/**
 * Validates a value, and gives each problem at its field. A broken `$ref` or `pattern` is reported
 * at the field that needs it, and an unusable schema throws. A page's `pattern` may never finish,
 * so call this through `SchemaJobs`.
 */
export function validate(schema: Json, value: Json): Problem[] {
  try {
    if (!isJsonObject(schema)) return compile(schema)(value);
    if (!compiled.has(schema)) compiled.set(schema, compile(schema));
    return compiled.get(schema)!(value);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Error(
      'The value is nested too deeply, or a $ref refers to itself in an endless loop.',
    );
  }
}

function compile(schema: Json): Check {
  const run: Run = { faults: [], following: new Map() };
  const stock = draftOf(schema);
  const draft = extendDraft(stock, {
    keywords: stock.keywords.map((keyword) => patched(keyword, run)),
    // The library's own messages would print whole schemas and values, only to be thrown away.
    errors: Object.fromEntries(Object.keys(stock.errors).map((code) => [code, ''])),
  });
  const node = compileSchema(schema as JsonSchema, { drafts: [draft] });

  const faultsIn = (value: Json): Problem[] =>
    run.faults.map(({ pointer, cause }) => ({
      pointer: escaped(pointer, value),
      message: `Cannot be checked: ${cause}`,
    }));

  return (value) => {
    try {
      const { errors } = node.validate(value, '');
      const faults = faultsIn(value);
      const unchecked = new Set(faults.map(({ pointer }) => pointer));
      const problems = errors.map((error) => ({
        pointer: pointerOf(error, value),
        message: wordError(error),
      }));
      return distinct([...faults, ...problems.filter(({ pointer }) => !unchecked.has(pointer))]);
    } catch (error) {
      // Some keywords throw on a reference that was already reported as broken.
      if (run.faults.length === 0) throw error;
      return distinct(faultsIn(value));
    } finally {
      run.faults = [];
      run.following.clear();
    }
  };
}

/** The library reports a missing or misnamed field at the object around it. */
function pointerOf({ code, data }: JsonError, value: Json): string {
  const field = {
    'required-property-error': data.key,
    'missing-dependency-error': data.key,
    'invalid-property-name-error': data.property,
  }[code as string];
  return escaped(data.pointer, value) + (typeof field === 'string' ? toPointer([field]) : '');
}

/** The library joins keys with "/" and escapes none, so the value must tell where each one ends. */
function escaped(joined: string, value: Json): string {
  const path: string[] = [];
  let held: Json | undefined = value;
  let key: string | undefined;
  for (const piece of joined.split('/').slice(1)) {
    key = key === undefined ? piece : `${key}/${piece}`;
    if (typeof held !== 'object' || held === null || !Object.hasOwn(held, key)) continue;
    held = (held as JsonObject)[key];
    path.push(key);
    key = undefined;
  }
  return toPointer(key === undefined ? path : [...path, key]);
}

/**
 * Removes duplicates, which arise when a schema repeats itself, as Chromium's do with `enum` and
 * `anyOf`.
 */
function distinct(problems: Problem[]): Problem[] {
  const byText = new Map(problems.map((each) => [`${each.pointer}\n${each.message}`, each]));
  return [...byText.values()];
}
