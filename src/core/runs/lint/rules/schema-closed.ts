import type { SchemaNode } from '../../../tools/schema/walk.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';
import { guarantees } from '../schema/relations.ts';

export const schemaClosed: Rule = {
  id: 'schema-closed',
  recommended: 'off',
  strict: 'error',
  finds:
    'An input schema without `"additionalProperties": false`. Declarative forms are exempt, as ' +
    'the browser writes their schemas.',
  why: 'An open schema accepts a misspelt or invented parameter, and the tool runs without what was meant.',
  fix: 'Add `"additionalProperties": false` to the input schema, or `"unevaluatedProperties": false` beside `allOf`.',
  checkTool({ tool, inputs: [root] }, report) {
    if (isUnknown(tool, 'inputSchema')) return;
    if (tool.source === 'declarative' || (root && guarantees(root, isClosed))) return;
    report('/inputSchema', 'The input schema has no "additionalProperties": false.');
  },
};

function isClosed({ schema }: SchemaNode): boolean {
  return schema.additionalProperties === false || schema.unevaluatedProperties === false;
}
