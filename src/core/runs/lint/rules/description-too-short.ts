import { count } from '../../../base/text.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';

const SHORTEST = 20;

export const descriptionTooShort: Rule = {
  id: 'description-too-short',
  recommended: 'warning',
  strict: 'error',
  finds: `A tool description of under ${SHORTEST} characters.`,
  why: 'The description is all that a model has for choosing between tools.',
  fix: 'Say what the tool does, when to use it and what it returns.',
  checkTool({ tool }, report) {
    const { length } = tool.description.trim();
    if (length >= SHORTEST || isUnknown(tool, 'description')) return;
    const message = `The description has ${count(length, 'character')}, under ${SHORTEST}.`;
    report('/description', length === 0 ? 'The tool has no description.' : message);
  },
};
