import { undeclaredConsequence } from '../../../tools/risks.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';

export const consequenceUndeclared: Rule = {
  id: 'consequence-undeclared',
  recommended: 'info',
  strict: 'warning',
  finds:
    'A tool whose name or description tells of a purchase, a payment or a change of roles, and ' +
    'that declares no such consequence. Forms pass, since they cannot have annotations.',
  why: 'An agent takes it for an ordinary write, and may call it without asking its user.',
  fix: 'Set `consequentialHint` to `true`. If the tool does no such thing, reword it.',
  checkTool({ tool }, report) {
    if (tool.source === 'declarative' || isUnknown(tool, 'sideEffect')) return;
    const consequence = undeclaredConsequence(tool);
    if (!consequence) return;
    report(
      '/annotations/consequentialHint',
      `By its wording the tool ${consequence}, but it has no consequentialHint.`,
    );
  },
};
