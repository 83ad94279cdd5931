import { parameterOf } from '../../../tools/schema/parameters.ts';
import { effectOf } from '../../../tools/effect.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';

export const idempotencyKey: Rule = {
  id: 'idempotency-key',
  recommended: 'warning',
  strict: 'error',
  finds: 'An irreversible tool that does not require an `idempotencyKey`.',
  why: 'Agents retry. Without a key, a second try pays, sends or deletes a second time.',
  fix: 'Require a string `idempotencyKey`, and answer a repeated key with the first result.',
  checkTool({ tool }, report) {
    if (isUnknown(tool, 'inputSchema')) return;
    if (effectOf(tool) !== 'irreversible' || parameterOf(tool, 'idempotencyKey')?.required) return;
    report('/inputSchema', 'No required "idempotencyKey", though the tool is irreversible.');
  },
};
