import { parameterOf } from '../../../tools/schema/parameters.ts';
import type { Rule } from '../rule.ts';
import { pathOf } from '../schema/nodes.ts';
import { quote } from '../../../secrets/quote.ts';

const PORTABLE = /^[\w.-]{1,64}$/;

export const parameterName: Rule = {
  id: 'parameter-name',
  recommended: 'warning',
  strict: 'warning',
  finds:
    'A top-level parameter whose name is not 1 to 64 ASCII letters, digits, `_`, `.` or `-`, such ' +
    'as `user[email]`.',
  why: "Anthropic's API refuses such a name, so clients that use it drop the tool or fail the request.",
  fix: "Rename the parameter. In a form, that is the control's `name`.",
  checkTool({ tool, inputs }, report) {
    for (const node of inputs) {
      if (node.keyword !== 'properties' || PORTABLE.test(String(node.key))) continue;
      // Once for each top-level name, at its first declaration.
      if (parameterOf(tool, String(node.key))?.schemas[0] !== node.schema) continue;
      const name =
        node.key === '' ? 'a parameter without a name' : `the parameter name ${quote(node.key)}`;
      report(pathOf(node), `Some clients refuse ${name}.`);
    }
  },
};
