import type { Json } from '../../../base/json/value.ts';
import type { Rule } from '../rule.ts';
import { pathOf } from '../schema/nodes.ts';
import { findInvisible, findOrder } from '../text/injection.ts';
import { quote } from '../../../secrets/quote.ts';

export const descriptionInjection: Rule = {
  id: 'description-injection',
  recommended: 'warning',
  strict: 'error',
  finds:
    'Instructions aimed at the model, or invisible characters, in a name, title, description or ' +
    '`$comment`. Advice on using the tool passes. It knows common English phrasings, so a pass ' +
    'is no proof of safety.',
  why: 'A model reads this text and its user does not, so it can turn the agent against that user.',
  fix: 'Describe the tool and nothing else. Keep text that users wrote out of descriptors.',
  checkTool({ tool, schemas }, report) {
    for (const field of ['name', 'title', 'description'] as const) {
      for (const fault of faultsIn(tool[field])) report(`/${field}`, fault);
    }
    for (const fault of faultsIn(tool.annotations?.title)) report('/annotations/title', fault);
    for (const node of schemas) {
      for (const keyword of ['title', 'description', '$comment']) {
        if (node.schema[keyword] === undefined) continue;
        for (const fault of faultsIn(node.schema[keyword])) report(pathOf(node, keyword), fault);
      }
    }
  },
};

function faultsIn(text: Json | undefined): string[] {
  const faults: string[] = [];
  if (typeof text !== 'string') return faults;
  const order = findOrder(text);
  if (order) faults.push(`The text gives the model an instruction: ${quote(order)}.`);
  const invisible = findInvisible(text);
  if (invisible) faults.push(`The text has an invisible character, ${invisible}.`);
  return faults;
}
