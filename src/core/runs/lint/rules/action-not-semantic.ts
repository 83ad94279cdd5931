import { reportElements } from '../elements.ts';
import type { MarkupElement } from '../markup.ts';
import type { Rule } from '../rule.ts';

const FOCUSED_ROLES =
  'button checkbox combobox link listbox searchbox slider spinbutton switch textbox'.split(' ');
/** The widget around these may hold the focus for them. */
const MANAGED_ROLES =
  'gridcell menuitem menuitemcheckbox menuitemradio option radio tab treeitem'.split(' ');
/** A click on these dismisses something; it is not how the user acts. */
const BACKDROPS = ['html', 'body', 'dialog'];

export const actionNotSemantic: Rule = {
  id: 'action-not-semantic',
  recommended: 'warning',
  strict: 'error',
  finds:
    '`data-agent-action` or an `onclick` attribute on an element that is not a control. A form ' +
    'passes, and so does an element with the role of a control that can take the focus.',
  why: 'Agents, screen readers and keyboard users cannot tell that it is interactive.',
  fix: 'Use a `<button>`, an `<a href>` or a form control.',
  checkPage(page, report) {
    reportElements(page, report, faultOf);
  },
};

function faultOf(element: MarkupElement): string | undefined {
  const { tag, action, hasOnclick, native, role = '', focusable } = element;
  const acts = action === undefined ? hasOnclick && !BACKDROPS.includes(tag) : tag !== 'form';
  if (!acts || native || MANAGED_ROLES.includes(role)) return undefined;
  if (!FOCUSED_ROLES.includes(role)) return 'Not a control';
  return focusable ? undefined : `A "${role}" that cannot take the focus`;
}
