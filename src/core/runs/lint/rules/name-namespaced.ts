import type { Rule } from '../rule.ts';
import { quote } from '../../../secrets/quote.ts';

export const nameNamespaced: Rule = {
  id: 'name-namespaced',
  recommended: 'off',
  strict: 'error',
  finds: 'A name that is not dot-separated, like `cart.applyDiscount`. Parts in camelCase pass.',
  why: 'An agent sees the tools of many frames and sites at once, where a bare `search` or `delete` is ambiguous.',
  fix: 'Name the tool for its area and its action, with a dot between them.',
  checkTool({ tool: { name } }, report) {
    if (/^[\w-]+(?:\.[\w-]+)+$/.test(name)) return;
    report('/name', `${quote(name)} is not dot-separated, like "cart.applyDiscount".`);
  },
};
