import { effectOf } from '../../../tools/effect.ts';
import { reportElements } from '../elements.ts';
import { toolsOf } from '../page.ts';
import type { Rule } from '../rule.ts';

export const actionWithoutConsequence: Rule = {
  id: 'action-without-consequence',
  recommended: 'info',
  strict: 'warning',
  finds:
    'The control of an irreversible tool (its `data-agent-action`, or the submit button of its ' +
    'form) with no `aria-describedby` to say what it does.',
  why: 'An agent that clicks instead of calling the tool gets no warning that this cannot be undone.',
  fix: 'Point `aria-describedby` at text that states the consequence.',
  checkPage(page, report) {
    const irreversible = new Set<string | undefined>(
      toolsOf(page)
        .filter((tool) => effectOf(tool) === 'irreversible')
        .map(({ name }) => name),
    );
    reportElements(page, report, ({ action, formTool, submits, described }) =>
      !described && (irreversible.has(action) || (submits && irreversible.has(formTool)))
        ? 'No aria-describedby text warns that this is irreversible'
        : undefined,
    );
  },
};
