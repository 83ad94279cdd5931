import type { SchemaNode } from '../../schema/walk.ts';
import { effectOf } from '../../tools/effect.ts';
import type { Rule } from '../rule.ts';
import { typesOf } from '../schema/nodes.ts';
import { guarantees } from '../schema/relations.ts';

export const dryRun: Rule = {
  id: 'dry-run',
  recommended: 'warning',
  strict: 'error',
  finds: 'An irreversible tool without a boolean `dryRun` parameter.',
  why: 'The user has to approve the call without seeing what it would do.',
  fix: 'Add a boolean `dryRun`. When it is true, return what would happen and change nothing.',
  checkTool({ tool, inputs: [root] }, report) {
    if (effectOf(tool) !== 'irreversible' || (root && guarantees(root, offersDryRun))) return;
    report('/inputSchema', 'No boolean "dryRun", though the tool is irreversible.');
  },
};

function offersDryRun({ children }: SchemaNode): boolean {
  const flag = children.find(({ keyword, key }) => keyword === 'properties' && key === 'dryRun');
  return flag !== undefined && flag.schema.type !== 'null' && guarantees(flag, isBooleanOrNull);
}

function isBooleanOrNull({ schema }: SchemaNode): boolean {
  return typesOf(schema)?.every((type) => type === 'boolean' || type === 'null') === true;
}
