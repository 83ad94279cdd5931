import { declaredEffect } from '../../../tools/effect.ts';
import { soundsLikeRead } from '../../../tools/risks.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';

export const readUndeclared: Rule = {
  id: 'read-undeclared',
  recommended: 'info',
  strict: 'info',
  finds: 'A tool whose name tells of a lookup, and that declares no effect. Forms pass.',
  why: 'An agent takes it for a write, and asks its user before each call.',
  fix: 'Set `readOnlyHint` to `true` if it changes nothing. `toolscope check` shows what it does.',
  checkTool({ tool }, report) {
    if (
      tool.source === 'declarative' ||
      tool.sideEffect !== undefined ||
      isUnknown(tool, 'sideEffect')
    )
      return;
    if (declaredEffect(tool) || !soundsLikeRead(tool)) return;
    report(
      '/annotations/readOnlyHint',
      'By its name the tool only reads, but it has no readOnlyHint.',
    );
  },
};
