import { parameterOf, mergePossible } from '../../../tools/schema/parameters.ts';
import { valuesOf } from '../../../tools/schema/merged.ts';
import { effectOf } from '../../../tools/effect.ts';
import type { ToolDescriptor } from '../../../tools/tool.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';

export const dryRun: Rule = {
  id: 'dry-run',
  recommended: 'warning',
  strict: 'error',
  finds: 'An irreversible tool without a boolean `dryRun` parameter.',
  why: 'The user has to approve the call without seeing what it would do.',
  fix: 'Add a boolean `dryRun`. When it is true, return what would happen and change nothing.',
  checkTool({ tool }, report) {
    if (isUnknown(tool, 'inputSchema')) return;
    if (effectOf(tool) !== 'irreversible' || hasBooleanDryRun(tool)) return;
    report('/inputSchema', 'No boolean "dryRun", though the tool is irreversible.');
  },
};

function hasBooleanDryRun(tool: ToolDescriptor): boolean {
  const flag = parameterOf(tool, 'dryRun');
  if (!flag?.inEveryBranch) return false;
  const types = valuesOf(mergePossible(tool, flag.schemas), 'type').flat();
  return types.includes('boolean') && types.every((type) => type === 'boolean' || type === 'null');
}
