import { groupBy } from '../../../base/group-by.ts';
import { describeProblem, type Json, type Problem } from '../../../base/json/value.ts';
import { listOf } from '../../../tools/schema/merged.ts';
import type { SchemaNode } from '../../../tools/schema/walk.ts';
import { isPasswordSchema } from '../../../secrets/fields.ts';
import { secretNameOf } from '../../../secrets/names.ts';
import type { ReportAt, Rule } from '../rule.ts';
import { DEMANDS } from '../schema/metaschema.ts';
import { pathOf } from '../schema/nodes.ts';
import { plainlyAccepts } from '../schema/plainly-accepts.ts';
import { standalone } from '../schema/standalone.ts';
import type { Validate } from '../subject.ts';
import { quote } from '../../../secrets/quote.ts';
import { withHints } from '../../../secrets/shapes.ts';

export const schemaValueInvalid: Rule = {
  id: 'schema-value-invalid',
  recommended: 'warning',
  strict: 'error',
  finds: 'A `default`, `enum` member or example that fails its own schema.',
  why: 'Models copy these values, and the call then fails validation.',
  fix: 'Correct the value, or widen the schema to allow it.',
  runsPatterns: true,
  checkTool({ schemas }, report, withValidator) {
    const doubtful = doubtfulValues(schemas.filter(hasValues));
    if (doubtful.length > 0) withValidator((validate) => checkValues(doubtful, validate, report));
  },
};

const NOUNS = { default: 'default', enum: 'enum member', examples: 'example' };

interface Value {
  node: SchemaNode;
  keyword: keyof typeof NOUNS;
  value: Json;
  index?: number;
}

function hasValues({ schema }: SchemaNode): boolean {
  if (schema.default === undefined && !schema.enum && !schema.examples) return false;
  // Every value fails a misspelt type, which `schema-invalid` reports once.
  return schema.type === undefined || DEMANDS.type.holds(schema.type);
}

/** The values that only the validator can judge. */
function doubtfulValues(nodes: SchemaNode[]): Value[] {
  const values: Value[] = [];
  const add = (node: SchemaNode, keyword: Value['keyword'], value: Json, index?: number): void => {
    if (plainlyAccepts(node.document[0]!.schema, node.schema, value)) return;
    values.push({ node, keyword, value, index });
  };
  for (const node of nodes) {
    const { schema } = node;
    if (schema.default !== undefined) add(node, 'default', schema.default);
    listOf(schema.enum).forEach((value, index) => add(node, 'enum', value, index));
    listOf(schema.examples).forEach((value, index) => add(node, 'examples', value, index));
  }
  return values;
}

function checkValues(values: Value[], validate: Validate, report: ReportAt): void {
  for (const [node, ofNode] of groupBy(values, (each) => each.node)) {
    const schema = standalone(node);
    for (const { keyword, value, index } of ofNode) {
      const problem = firstProblem(validate, schema, value);
      if (!problem) continue;
      const shown = mayBeSecret(node) ? '' : ` ${quote(value)}`;
      report(
        index === undefined ? pathOf(node, keyword) : pathOf(node, keyword, index),
        `The ${NOUNS[keyword]}${shown} fails its own schema. ${withHints(describeProblem(problem))}.`,
      );
    }
  }
}

function mayBeSecret({ key, schema }: SchemaNode): boolean {
  const kind = secretNameOf(String(key));
  return (kind !== undefined && kind !== 'key' && kind !== 'session') || isPasswordSchema(schema);
}

/** A schema that cannot be used says nothing about the value; other rules report it. */
function firstProblem(validate: Validate, schema: Json, value: Json): Problem | undefined {
  try {
    return validate(schema, value).find(({ message }) => !message.startsWith('Cannot be checked'));
  } catch {
    return undefined;
  }
}
