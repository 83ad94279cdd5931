import { reportElements } from '../elements.ts';
import type { Rule } from '../rule.ts';
import { quote } from '../../../secrets/quote.ts';

const MEANS_OFF = /^(?:false|off|no|0|null|undefined)$/i;

export const formAutosubmitValue: Rule = {
  id: 'form-autosubmit-value',
  recommended: 'warning',
  strict: 'warning',
  finds: 'A `toolautosubmit` whose value reads as "off", such as `toolautosubmit="false"`.',
  why: 'Any value turns the attribute on, so an agent submits the form before its user has seen it.',
  fix: 'Remove the attribute to turn it off. In a template, give it `undefined` instead of `false`.',
  checkPage(page, report) {
    reportElements(page, report, ({ tag, declares }) => {
      const value = declares?.autoSubmit ?? '';
      if (tag !== 'form' || !MEANS_OFF.test(value.trim())) return undefined;
      return `toolautosubmit=${quote(value)} turns automatic submission on`;
    });
  },
};
