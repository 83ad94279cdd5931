import type { SchemaNode } from '../../../tools/schema/walk.ts';
import type { Rule } from '../rule.ts';
import { isUnder, pathOf } from '../schema/nodes.ts';
import { peersOf } from '../schema/relations.ts';

export const schemaArrayItems: Rule = {
  id: 'schema-array-items',
  recommended: 'warning',
  strict: 'warning',
  finds: 'An array in the input schema that has no `items` or `prefixItems`.',
  why: 'A model has to guess what goes into it. Some clients, such as VS Code, refuse the tool.',
  fix: 'Add `items` with the schema of one element. `"items": {}` allows any.',
  checkTool({ inputs }, report) {
    for (const node of inputs) {
      if (!mayBeArray(node) || hasItems(node)) continue;
      // There, a type is a test of the value and does not describe it.
      if (isUnder(node, 'if') || isUnder(node, 'not') || peersOf(node).some(hasItems)) continue;
      report(pathOf(node), 'The array has no "items".');
    }
  },
};

function mayBeArray({ schema: { type } }: SchemaNode): boolean {
  return Array.isArray(type) ? type.includes('array') : type === 'array';
}

function hasItems({ schema }: SchemaNode): boolean {
  return schema.items !== undefined || schema.prefixItems !== undefined;
}
