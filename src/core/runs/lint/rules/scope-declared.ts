import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';

export const scopeDeclared: Rule = {
  id: 'scope-declared',
  recommended: 'off',
  strict: 'error',
  finds: 'A tool without a `scope`.',
  why: 'Without one, a caller can be given all of the tools or none, and a log cannot say which permission was used.',
  fix: 'Set `scope` to the capability that the tool needs, such as `cart:write`.',
  checkTool({ tool }, report) {
    if (tool.scope?.trim() || isUnknown(tool, 'scope')) return;
    report('/scope', 'The tool declares no scope.');
  },
};
