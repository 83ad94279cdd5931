import { reportElements } from '../elements.ts';
import type { Rule } from '../rule.ts';

export const formWithoutToolname: Rule = {
  id: 'form-without-toolname',
  recommended: 'warning',
  strict: 'warning',
  finds:
    'A form that has `tooldescription` or `toolautosubmit`, but no `toolname` or an empty one.',
  why: 'The form is not a tool. That is a mistake, unless the page switches the tool off in this way.',
  fix: 'Add a `toolname`, or remove the other attributes.',
  checkPage(page, report) {
    reportElements(page, report, ({ tag, declares }) =>
      tag === 'form' && declares && !declares.name
        ? 'Not a tool, as it has no toolname'
        : undefined,
    );
  },
};
