import type { Json } from '../../../base/json/value.ts';
import { count } from '../../../base/text.ts';
import type { Rule } from '../rule.ts';
import { pathOf } from '../schema/nodes.ts';

const ADVICE = { name: 30, description: 500, parameter: 150, tools: 40 };

export const contextBudget: Rule = {
  id: 'context-budget',
  recommended: 'info',
  strict: 'warning',
  finds:
    `More than Chrome advises: ${ADVICE.name} characters in a name, ${ADVICE.description} in a ` +
    `description, ${ADVICE.parameter} in a parameter's description, or ${ADVICE.tools} tools on a page.`,
  why: 'Every tool is sent with every model request. More text costs time and money, and makes the choice harder.',
  fix: 'Shorten the text, and register only the tools that the current view needs.',
  checkTool({ tool, inputs }, report) {
    for (const field of ['name', 'description'] as const) {
      const excess = excessOf(tool[field], ADVICE[field]);
      if (excess) report(`/${field}`, `The ${field} has ${excess}`);
    }
    for (const node of inputs) {
      const excess = node.parent && excessOf(node.schema.description, ADVICE.parameter);
      if (excess) report(pathOf(node, 'description'), `The parameter's description has ${excess}`);
    }
  },
  checkPage({ frames }, report) {
    const total = frames.reduce((sum, { tools }) => sum + tools.length, 0);
    if (total <= ADVICE.tools) return;
    report({ message: `There are ${count(total, 'tool')}. Chrome advises about ${ADVICE.tools}.` });
  },
};

function excessOf(text: Json | undefined, advised: number): string | undefined {
  if (typeof text !== 'string' || text.length <= advised) return undefined;
  return `${count(text.length, 'character')}. Chrome advises at most ${advised}.`;
}
