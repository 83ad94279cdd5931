import type { Rule } from '../rule.ts';

export const sideEffectConflict: Rule = {
  id: 'side-effect-conflict',
  recommended: 'error',
  strict: 'error',
  finds: '`readOnlyHint` on a tool that declares a write, by `sideEffect` or `consequentialHint`.',
  why: 'The browser passes on the hint and drops `sideEffect`, so an agent may run a write without asking.',
  fix: 'Remove `readOnlyHint`, or the declaration that is wrong.',
  checkTool({ tool: { annotations, sideEffect } }, report) {
    if (annotations?.readOnlyHint !== true) return;
    const path = '/annotations/readOnlyHint';
    if (sideEffect === 'write' || sideEffect === 'irreversible') {
      report(path, `readOnlyHint is true, but sideEffect is "${sideEffect}".`);
    } else if (annotations.consequentialHint === true) {
      report(path, 'readOnlyHint is true, but so is consequentialHint.');
    }
  },
};
