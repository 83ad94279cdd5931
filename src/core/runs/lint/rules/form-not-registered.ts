import { TOOL_NAME } from '../../../tools/tool.ts';
import { reportElements } from '../elements.ts';
import { formsOf } from '../forms.ts';
import type { Rule } from '../rule.ts';

export const formNotRegistered: Rule = {
  id: 'form-not-registered',
  recommended: 'error',
  strict: 'error',
  finds:
    'A `toolname` that the browser does not register: its form has no `tooldescription`, the name ' +
    'is not valid, or the element is not a form.',
  why: 'The browser skips the element without an error, so no agent ever sees the tool.',
  fix: 'Give a `<form>` both a `tooldescription` and a `toolname` of 1 to 128 letters, digits, `_`, `-` or `.`.',
  checkPage(page, report) {
    reportElements(page, report, ({ tag, declares }, frame) => {
      // A custom element may pass its attributes on to a form.
      if (!declares?.name || tag.includes('-')) return undefined;
      if (formsOf(frame).tools.has(declares.name)) return undefined;
      if (tag !== 'form') return 'Only a form can be a tool';
      if (!TOOL_NAME.test(declares.name)) return 'Not a tool, as its toolname is not valid';
      return declares.description === undefined
        ? 'Not a tool, as it has no tooldescription'
        : undefined;
    });
  },
};
