import type { SchemaNode } from '../../../tools/schema/walk.ts';
import type { Rule } from '../rule.ts';
import { isParameter, pathOf } from '../schema/nodes.ts';
import { peersOf } from '../schema/relations.ts';
import { quote } from '../../../secrets/quote.ts';

export const parameterUndescribed: Rule = {
  id: 'parameter-undescribed',
  recommended: 'info',
  strict: 'warning',
  finds: 'A parameter, at any depth, without a description.',
  why: 'A model has to guess its meaning, unit and format from the name.',
  fix: 'Add a `description`. In a declarative form, give the control a label or a `toolparamdescription`.',
  checkTool({ inputs }, report) {
    for (const node of inputs) {
      if (isDescribed(node) || !isParameter(node) || peersOf(node).some(isDescribed)) continue;
      report(pathOf(node), `The parameter ${quote(node.key)} has no description.`);
    }
  },
};

function isDescribed({ schema: { description } }: SchemaNode): boolean {
  return typeof description === 'string' && description.trim() !== '';
}
