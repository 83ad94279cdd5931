import { reportElements } from '../elements.ts';
import { unofferedControl } from '../forms.ts';
import type { Rule } from '../rule.ts';

export const formControlNotOffered: Rule = {
  id: 'form-control-not-offered',
  recommended: 'warning',
  strict: 'warning',
  finds:
    "A required control that is not a parameter of its form's tool: it has no `name`, shares its " +
    'name with another field, or takes a file. If that makes every call fail, ' +
    '`form-cannot-submit` reports it instead.',
  why: 'An agent cannot count on filling it in, so the form may not be submitted.',
  fix: 'Give the control a `name` of its own, or make it optional.',
  checkPage(page, report) {
    reportElements(page, report, (element, frame) => {
      const control = unofferedControl(element, frame);
      if (!control || control.failsEveryCall) return undefined;
      return `An agent may be unable to fill in ${control.label}`;
    });
  },
};
