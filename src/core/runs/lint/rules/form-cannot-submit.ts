import { reportElements } from '../elements.ts';
import { formsOf, unofferedControl } from '../forms.ts';
import type { Rule } from '../rule.ts';

export const formCannotSubmit: Rule = {
  id: 'form-cannot-submit',
  recommended: 'error',
  strict: 'error',
  finds:
    "A tool's form that has neither `toolautosubmit` nor a submit button. Also a form with " +
    '`toolautosubmit` whose required control is empty and is not a parameter.',
  why: 'The browser refuses every call of the tool, whatever its arguments are.',
  fix: 'Add a submit button. Give each required control a `name` of its own, and do not require a file.',
  checkPage(page, report) {
    reportElements(page, report, (element, frame) => {
      const form = formsOf(frame).registered.get(element.key)?.form;
      if (form && form.autoSubmit === undefined && !form.hasSubmitButton) {
        return 'Every call fails, as there is no submit button';
      }
      const control = unofferedControl(element, frame);
      return control?.failsEveryCall ? `Every call fails on ${control.label}` : undefined;
    });
  },
};
