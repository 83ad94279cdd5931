import { quote } from '../../../secrets/quote.ts';
import type { Rule } from '../rule.ts';
import { pathOf } from '../schema/nodes.ts';

/** How the formats begin that the browser writes for a time, a date and a colour. */
const OF_A_FORM = ['^([01][0-9]|2[0-3]):', '^[0-9]{4}-', '^#[0-9a-zA-Z]{6}'];

export const formatIsPattern: Rule = {
  id: 'format-is-pattern',
  recommended: 'warning',
  strict: 'warning',
  finds: 'A regular expression under `format`. Forms pass, since the browser writes their schemas.',
  why: 'Validators skip a format that they do not know, so the constraint is lost.',
  fix: 'Rename `format` to `pattern`.',
  checkTool({ tool, schemas }, report) {
    if (tool.source === 'declarative') return;
    for (const node of schemas) {
      const { format } = node.schema;
      if (typeof format !== 'string' || !/[\^$[\\*+|]/.test(format)) continue;
      // A file of tools may not say which of them are forms.
      if (tool.source === undefined && OF_A_FORM.some((start) => format.startsWith(start)))
        continue;
      report(pathOf(node, 'format'), `${quote(format)} is no format. Did you mean "pattern"?`);
    }
  },
};
