import { count } from '../../../base/text.ts';
import type { Rule } from '../rule.ts';
import { isUnknown } from '../subject.ts';

const SHORTEST = 20;

/** In these scripts a character is a syllable or a word. */
const DENSE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;

export const descriptionTooShort: Rule = {
  id: 'description-too-short',
  recommended: 'warning',
  strict: 'error',
  finds: `A tool description of under ${SHORTEST} characters. A Chinese, Japanese or Korean one counts three times.`,
  why: 'The description is all that a model has for choosing between tools.',
  fix: 'Say what the tool does, when to use it and what it returns.',
  checkTool({ tool }, report) {
    const text = tool.description.trim();
    const { length } = text;
    if (
      length >= SHORTEST ||
      text.replace(DENSE, '...').length >= SHORTEST ||
      isUnknown(tool, 'description')
    )
      return;
    const message = `The description has ${count(length, 'character')}, under ${SHORTEST}.`;
    report('/description', length === 0 ? 'The tool has no description.' : message);
  },
};
