import { reportElements } from '../elements.ts';
import type { Rule } from '../rule.ts';

export const actionWithoutName: Rule = {
  id: 'action-without-name',
  recommended: 'warning',
  strict: 'error',
  finds: "A `data-agent-action` element, or a control of a tool's form, with no accessible name.",
  why: 'Agents that read the accessibility tree, like screen readers, cannot tell what it is for.',
  fix: 'Give it text, a `<label>` or an `aria-label`.',
  checkPage(page, report) {
    reportElements(page, report, ({ tag, action, formTool, named }) => {
      const needsName = tag !== 'form' && (action !== undefined || formTool !== undefined);
      return needsName && !named ? 'No accessible name' : undefined;
    });
  },
};
