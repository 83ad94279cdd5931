import { toPointer } from '../../../base/json/pointer.ts';
import { quote } from '../../../secrets/quote.ts';
import type { Rule } from '../rule.ts';
import { KEPT_ANNOTATIONS, saysNo } from './annotation-ignored.ts';

export const hintReversed: Rule = {
  id: 'hint-reversed',
  recommended: 'error',
  strict: 'error',
  finds: 'A hint that is a text such as `"false"`, which the browser reads as true.',
  why: 'Agents are told the opposite of what you wrote, so a write may run with no approval.',
  fix: 'Write `false` without quotes, or leave the hint out.',
  checkTool({ tool: { annotations = {} } }, report) {
    for (const hint of KEPT_ANNOTATIONS.filter((each) => saysNo(annotations[each]))) {
      report(
        toPointer(['annotations', hint]),
        `${hint} is the text ${quote(annotations[hint])}, so the browser tells every agent that it is true.`,
      );
    }
  },
};
