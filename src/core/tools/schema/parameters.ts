import { groupBy } from '../../base/group-by.ts';
import type { Json, JsonObject } from '../../base/json/value.ts';
import { argumentsSchema, type ToolDescriptor } from '../tool.ts';
import { possibleSchemas } from './possible.ts';
import {
  entriesOf,
  propertyNamesOf,
  requiredOf,
  mergeSchemas,
  unionsOf,
  valuesOf,
  type MergedSchema,
} from './merged.ts';

/** A top-level parameter of a tool, wherever `$ref` and composition put its declaration. */
export interface Parameter {
  name: string;
  /** Every call must give it. */
  required: boolean;
  /** Every call may give it. False if only some branches of the schema declare it. */
  inEveryBranch: boolean;
  /** Each schema that declares it. Read them with `mergePossible`. */
  schemas: Json[];
}

type WithSchema = Pick<ToolDescriptor, 'inputSchema'>;

/** References can nest unions deeper than the call stack allows. */
const DEEPEST_UNION = 100;

const parametersBySchema = new WeakMap<JsonObject, Map<string, Parameter>>();

/** A tool's top-level parameters, in the author's order. No `pattern` is run. */
export function parametersOf(tool: WithSchema): Parameter[] {
  return [...parametersByName(argumentsSchema(tool)).values()];
}

export function parameterOf(tool: WithSchema, name: string): Parameter | undefined {
  return parametersByName(argumentsSchema(tool)).get(name);
}

/** Every schema that may apply to a value. Unlike `mergeSchemas`, it includes all the branches. */
export function mergePossible(tool: WithSchema, schemas: readonly Json[]): MergedSchema {
  const root = argumentsSchema(tool);
  return { root, parts: possibleSchemas(root, schemas), impossible: false };
}

function parametersByName(root: JsonObject): Map<string, Parameter> {
  const known = parametersBySchema.get(root);
  if (known) return known;
  const possible = mergePossible({ inputSchema: root }, [root]);
  const declarations = groupBy(declaredIn(possible), ([name]) => name);
  const required = namesInEveryBranch(root, requiredOf);
  const accepted = namesInEveryBranch(root, acceptedNames);
  const parameters = new Map<string, Parameter>();
  for (const name of propertyNamesOf(possible)) {
    const schemas = declarations.get(name)?.map(([, schema]) => schema) ?? [];
    if (schemas.length > 0 && schemas.every((schema) => schema === false)) continue;
    parameters.set(name, {
      name,
      required: required.has(name),
      inEveryBranch: accepted.has(name),
      schemas,
    });
  }
  parametersBySchema.set(root, parameters);
  return parameters;
}

function declaredIn(merged: MergedSchema): [string, Json][] {
  return valuesOf(merged, 'properties').flatMap(entriesOf);
}

/** A property whose schema is `false` is forbidden. */
function acceptedNames(merged: MergedSchema): string[] {
  const forbidden = new Map(declaredIn(merged).filter(([, schema]) => schema === false));
  return propertyNamesOf(merged).filter((name) => !forbidden.has(name));
}

/** The names that `namesOf` finds in the schema itself, or in all the options of one of its unions. */
function namesInEveryBranch(
  root: JsonObject,
  namesOf: (merged: MergedSchema) => string[],
): Set<string> {
  const known = new Map<Json, Set<string>>();
  const visit = (schema: Json, depth: number): Set<string> => {
    if (known.has(schema)) return known.get(schema)!;
    const merged = mergeSchemas(root, [schema]);
    const names = new Set(namesOf(merged));
    // Stored before the unions are read, because a recursive schema comes back to it.
    known.set(schema, names);
    for (const options of depth < DEEPEST_UNION ? unionsOf(merged) : []) {
      const branches = options.map((option) => visit(option, depth + 1));
      for (const name of branches[0]!) {
        if (branches.every((branch) => branch.has(name))) names.add(name);
      }
    }
    return names;
  };
  return visit(root, 0);
}
