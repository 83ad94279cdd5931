import type {
  JsonError,
  JsonSchemaValidatorParams as Params,
  Keyword,
  SchemaNode,
} from 'json-schema-library';
import { isJsonObject, type Json } from '../../../base/json/value.ts';
import { fingerprint, isEqual } from '../equal.ts';
import { spellsOutFormat } from '../formats.ts';
import { compilePattern, isPatternFormat } from '../pattern.ts';
import { describeBrokenRef, describeCyclicRef } from '../refs.ts';
import { entriesOf } from '../merged.ts';
import { unionValidator } from './unions.ts';

/** What one run of validation keeps beside the library's own state. */
export interface Run {
  /** Flaws of the schema that the value ran into. They count even under `not` or `anyOf`. */
  faults: { pointer: string; cause: string }[];
  /** The references being followed, by the value that they are applied to. */
  following: Map<unknown, string[]>;
}

function fail({ node, pointer, data }: Params, code: string, details: object = {}): JsonError {
  return node.createError(code, { pointer, schema: node.schema, value: data, ...details }, '');
}

function among(params: Params, values: Json[]): JsonError | undefined {
  const found = values.some((value) => isEqual(value, params.data as Json));
  return found ? undefined : fail(params, 'enum-error', { values });
}

/** The library ignores a maximum of 0. */
function maximum(params: Params): JsonError | undefined {
  const { maximum: most, exclusiveMaximum } = params.node.schema;
  if (typeof params.data !== 'number' || typeof most !== 'number') return undefined;
  const isOver = exclusiveMaximum === true ? params.data >= most : params.data > most;
  return isOver ? fail(params, 'maximum-error') : undefined;
}

function uniqueItems(params: Params): JsonError[] {
  if (!Array.isArray(params.data)) return [];
  const seen = new Set<string>();
  return (params.data as Json[]).flatMap((item, index) =>
    seen.size === seen.add(fingerprint(item)).size
      ? fail({ ...params, pointer: `${params.pointer}/${index}` }, 'unique-items-error')
      : [],
  );
}

function dependents(keyword: string): Keyword['validate'] {
  return (params) => {
    const { node, data, pointer, path } = params;
    if (!isJsonObject(data)) return undefined;
    const inForce = entriesOf(node.schema[keyword] as Json).filter(([name]) =>
      Object.hasOwn(data, name),
    );
    return inForce.flatMap(([name, needs]) =>
      Array.isArray(needs)
        ? needs
            .filter((key) => !Object.hasOwn(data, key as string))
            .map((key) => fail(params, 'missing-dependency-error', { key, given: name }))
        : compileChild(node, keyword, name, needs).validate(data, pointer, path).errors,
    );
  };
}

function matchPattern(params: Params, pattern: unknown, run: Run): JsonError | undefined {
  if (typeof params.data !== 'string' || typeof pattern !== 'string') return undefined;
  const expression = compilePattern(pattern);
  if (!expression) {
    const cause = `the pattern ${pattern} is not a valid regular expression`;
    run.faults.push({ pointer: params.pointer, cause });
  }
  if (expression?.test(params.data) !== false) return undefined;
  const { format } = params.node.schema;
  if (!spellsOutFormat(format, pattern)) return fail(params, 'pattern-error', { pattern });
  const code = breaksFormat(params) ? 'format-error' : 'format-pattern-error';
  return fail(params, code, { format, pattern });
}

function matchFormat(params: Params, run: Run): JsonError | undefined {
  const { node } = params;
  const format = String(node.schema.format);
  if (isPatternFormat(format)) return matchPattern(params, format, run);
  // Since 2019-09, `format` is only an annotation. A schema that names no draft expects it to be
  // checked.
  if (/20(19|20)/.test(node.getNodeRoot().schema.$schema ?? '')) return;
  return breaksFormat(params) ? fail(params, 'format-error', { format }) : undefined;
}

function breaksFormat(params: Params): boolean {
  const { node, data } = params;
  if (typeof data !== 'string') return false;
  const format = String(node.schema.format);
  const { formats } = node.context;
  if (format === 'uri') return !URL.canParse(data);
  if (!Object.hasOwn(formats, format)) return false;
  return (data === '' && !/pointer|regex/.test(format)) || !!formats[format]!(params);
}

function guardedRef(stock: Keyword, run: Run): Keyword['validate'] {
  return (params) => {
    const { node, data, pointer } = params;
    const ref = String(node.schema.$ref ?? node.schema.$dynamicRef);
    const target = node.$ref ?? ref;
    const outer = run.following.get(data) ?? [];
    if (outer.includes(target)) {
      run.faults.push({ pointer, cause: describeCyclicRef(ref) });
      return undefined;
    }
    run.following.set(data, [...outer, target]);
    const errors = stock.validate!(params);
    run.following.set(data, outer);
    if (![errors].flat().some((error) => (error as JsonError)?.code === 'ref-error')) return errors;
    run.faults.push({ pointer, cause: describeBrokenRef(ref) });
    return undefined;
  };
}

function compileChild(node: SchemaNode, keyword: string, name: string, schema: Json): SchemaNode {
  const step = `/${keyword}/${name}`;
  return node.compileSchema(
    schema as object,
    node.evaluationPath + step,
    node.schemaLocation + step,
  );
}

function compileEach(node: SchemaNode, keyword: string): [string, SchemaNode][] {
  return entriesOf(node.schema[keyword] as Json).map(([name, schema]) => [
    name,
    compileChild(node, keyword, name, schema),
  ]);
}

/** Without a prototype, `constructor` and `__proto__` are names like any other. */
function byName(entries: [string, SchemaNode][]): Record<string, SchemaNode> {
  return Object.setPrototypeOf(Object.fromEntries(entries), null) as Record<string, SchemaNode>;
}

/**
 * Overrides the library's keyword where it gives a wrong result, crashes on a property name, or has
 * an unhelpful error. These overrides rely on its internals, so package.json pins
 * json-schema-library to an exact version. Run the schema tests before you raise it.
 */
export function patched(stock: Keyword, run: Run): Keyword {
  const changes: Record<string, Partial<Keyword>> = {
    $ref: { validate: guardedRef(stock, run) },
    anyOf: { validate: unionValidator('anyOf') },
    oneOf: { validate: unionValidator('oneOf') },
    const: { validate: (params) => among(params, [params.node.schema.const as Json]) },
    enum: { validate: (params) => among(params, params.node.enum as Json[]) },
    maximum: { validate: maximum },
    // As booleans, these only qualify `minimum` and `maximum`, in the manner of OpenAPI 3.0.
    exclusiveMinimum: { addValidate: ({ schema }) => typeof schema.exclusiveMinimum === 'number' },
    exclusiveMaximum: { addValidate: ({ schema }) => typeof schema.exclusiveMaximum === 'number' },
    uniqueItems: { validate: uniqueItems },
    dependencies: { validate: dependents('dependencies') },
    dependentRequired: { validate: dependents('dependentRequired') },
    dependentSchemas: { addValidate: () => true, validate: dependents('dependentSchemas') },
    // Beside `patternProperties` the library skips it, and lets `constructor` in.
    additionalProperties: {
      addValidate: ({ schema }) => (schema.additionalProperties ?? true) !== true,
    },
    format: { validate: (params) => matchFormat(params, run) },
    // Its annotation would count as a failure under `not`, `if` and `contains`.
    deprecated: { addValidate: () => false },
    pattern: {
      parse: undefined,
      addValidate: () => true,
      validate: (params) => matchPattern(params, params.node.schema.pattern, run),
    },
    properties: {
      parse(node) {
        node.properties = byName(compileEach(node, 'properties'));
      },
    },
    patternProperties: {
      parse(node) {
        node.patternProperties = compileEach(node, 'patternProperties').map(([name, child]) => {
          const pattern = compilePattern(name);
          if (!pattern) throw new Error(`The pattern ${name} is not a valid regular expression.`);
          return { name, pattern, node: child };
        });
      },
    },
  };
  return { ...stock, ...changes[stock.keyword] };
}
