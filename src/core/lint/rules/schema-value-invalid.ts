import { groupBy } from '../../group-by.ts';
import type { Path } from '../../json/pointer.ts';
import { describeProblem, type Json, type Problem } from '../../json/value.ts';
import { listOf } from '../../schema/shape.ts';
import type { SchemaNode } from '../../schema/walk.ts';
import { isPasswordName, isPasswordSchema } from '../../secrets/fields.ts';
import type { ReportAt, Rule } from '../rule.ts';
import { DEMANDS } from '../schema/metaschema.ts';
import { pathOf } from '../schema/nodes.ts';
import { plainlyAccepts } from '../schema/plainly-accepts.ts';
import { standalone } from '../schema/standalone.ts';
import type { Validate } from '../subject.ts';
import { quote } from '../text/quote.ts';
import { maskSecrets, namesSecret } from '../text/secrets.ts';

export const schemaValueInvalid: Rule = {
  id: 'schema-value-invalid',
  recommended: 'warning',
  strict: 'error',
  finds: 'A `default`, `enum` member or example that its own schema refuses.',
  why: 'Models copy these values, and the call then fails validation.',
  fix: 'Correct the value, or widen the schema to allow it.',
  runsPatterns: true,
  checkTool({ schemas }, report, withValidator) {
    const doubtful = schemas.flatMap(doubtfulValues);
    if (doubtful.length > 0) withValidator((validate) => checkValues(doubtful, validate, report));
  },
};

interface Value {
  node: SchemaNode;
  noun: string;
  value: Json;
  /** Its place in the node. */
  path: Path;
}

/** The values of a schema that only the validator can judge. */
function doubtfulValues(node: SchemaNode): Value[] {
  const { schema, document } = node;
  const values: Value[] = [];
  if (schema.default === undefined && !schema.enum && !schema.examples) return values;
  // Every value fails a misspelt type, which `schema-invalid` reports once.
  if (schema.type !== undefined && !DEMANDS.type.holds(schema.type)) return values;
  const add = (noun: string, value: Json, ...path: Path): void => {
    if (!plainlyAccepts(document[0]!.schema, schema, value))
      values.push({ node, noun, value, path });
  };
  if (schema.default !== undefined) add('default', schema.default, 'default');
  listOf(schema.enum).forEach((value, index) => add('enum member', value, 'enum', index));
  listOf(schema.examples).forEach((value, index) => add('example', value, 'examples', index));
  return values;
}

function checkValues(values: Value[], validate: Validate, report: ReportAt): void {
  for (const [node, ofNode] of groupBy(values, (each) => each.node)) {
    const schema = standalone(node);
    for (const { noun, value, path } of ofNode) {
      const problem = firstProblem(validate, schema, value);
      if (!problem) continue;
      const shown = mayBeSecret(node) ? '' : ` ${quote(value)}`;
      report(
        pathOf(node, ...path),
        `The ${noun}${shown} fails its own schema. ${maskSecrets(describeProblem(problem))}.`,
      );
    }
  }
}

function mayBeSecret({ key, schema }: SchemaNode): boolean {
  return namesSecret(key) || isPasswordName(String(key)) || isPasswordSchema(schema);
}

/** A schema that cannot be used says nothing about the value; other rules report it. */
function firstProblem(validate: Validate, schema: Json, value: Json): Problem | undefined {
  try {
    return validate(schema, value).find(({ message }) => !message.startsWith('Cannot be checked'));
  } catch {
    return undefined;
  }
}
