import { nearest } from '../../../base/nearest.ts';
import { reportElements } from '../elements.ts';
import { toolsOf } from '../page.ts';
import type { Rule } from '../rule.ts';
import { quote } from '../../../secrets/quote.ts';

/** Each suggestion reads every tool's name, so only the first few actions get one. */
const MOST_SUGGESTIONS = 20;

export const actionWithoutTool: Rule = {
  id: 'action-without-tool',
  recommended: 'info',
  strict: 'warning',
  finds: 'A `data-agent-action` that names no tool, on a page that has tools.',
  why: 'Either an agent can only do this by clicking, or the value no longer matches the name of its tool.',
  fix: "Use the tool's name as the value, or register a tool for the action.",
  checkPage(page, report) {
    const names = new Set(toolsOf(page).map(({ name }) => name));
    if (names.size === 0 || page.pending) return;
    let found = 0;
    reportElements(page, report, ({ action }) => {
      if (action === undefined || names.has(action)) return undefined;
      const meant = ++found <= MOST_SUGGESTIONS && nearest(action, names);
      return meant ? `Names no tool (did you mean ${quote(meant)}?)` : 'Names no tool';
    });
  },
};
