import { describeProblem, type Json, type Problem } from '../../json/value.ts';
import { listOf } from '../../schema/shape.ts';
import type { SchemaNode } from '../../schema/walk.ts';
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
  checkTool({ schemas, validate }, report) {
    for (const node of schemas) {
      const { schema } = node;
      if (schema.default === undefined && !schema.enum && !schema.examples) continue;
      // Every value fails a misspelt type, which `schema-invalid` reports once.
      if (schema.type === undefined || DEMANDS.type.holds(schema.type))
        checkValues(node, validate, report);
    }
  },
};

function checkValues(node: SchemaNode, validate: Validate, report: ReportAt): void {
  const { schema } = node;
  let whole: Json | undefined;
  const check = (noun: string, value: Json, keyword: string, index?: number): void => {
    if (plainlyAccepts(node.document[0]!.schema, schema, value)) return;
    const problem = firstProblem(validate, (whole ??= standalone(node)), value);
    if (!problem) return;
    const shown = namesSecret(node.key) ? '' : ` ${quote(value)}`;
    report(
      index === undefined ? pathOf(node, keyword) : pathOf(node, keyword, index),
      `The ${noun}${shown} fails its own schema. ${maskSecrets(describeProblem(problem))}.`,
    );
  };
  if (schema.default !== undefined) check('default', schema.default, 'default');
  listOf(schema.enum).forEach((value, index) => check('enum member', value, 'enum', index));
  listOf(schema.examples).forEach((value, index) => check('example', value, 'examples', index));
}

/** A schema that cannot be used says nothing about the value; other rules report it. */
function firstProblem(validate: Validate, schema: Json, value: Json): Problem | undefined {
  try {
    return validate(schema, value).find(({ message }) => !message.startsWith('Cannot be checked'));
  } catch {
    return undefined;
  }
}
