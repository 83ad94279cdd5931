import { isEffect } from '../../../tools/effect.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';
import { quote } from '../../../secrets/quote.ts';

export const sideEffectDeclared: Rule = {
  id: 'side-effect-declared',
  recommended: 'off',
  strict: 'error',
  finds: 'A tool without a `sideEffect` of `read`, `write` or `irreversible`.',
  why: 'An agent cannot tell a lookup from a purchase, so it asks its user too often or too seldom.',
  fix: 'Set `sideEffect` to `read`, `write` or `irreversible`.',
  checkTool({ tool }, report) {
    const { sideEffect } = tool;
    if (isEffect(sideEffect) || isUnknown(tool, 'sideEffect')) return;
    report(
      '/sideEffect',
      sideEffect === undefined
        ? 'The tool declares no sideEffect.'
        : `The sideEffect ${quote(sideEffect)} is not "read", "write" or "irreversible".`,
    );
  },
};
