import { keptIn } from '../../core/runs/suggest/request.ts';
import type { Exchange, PageForm } from '../../core/tools/recording.ts';
import { walk } from '../dom/walk.ts';
import { createSelectors } from '../markup/selector.ts';
import { bodyOf } from '../outgoing.ts';
import { controlsOf } from '../sources/forms.ts';
import {
  addressOfSubmission,
  attribute,
  methodOfSubmission,
  navigates,
  settingOf,
  type Submission,
} from '../submission.ts';
import { controlOf, fieldsOf, labelOf } from './controls.ts';
import { keptValues } from './kept-values.ts';

const MOST_FORMS = 200;

export function formsInPage(): HTMLFormElement[] {
  return walk(document)
    .elements.filter((each) => each instanceof HTMLFormElement)
    .slice(0, MOST_FORMS);
}

export function submitterOf(form: HTMLFormElement): HTMLButtonElement | null {
  return (controlsOf(form) as HTMLButtonElement[]).find(({ type }) => type === 'submit') ?? null;
}

/** The page's forms. One that names an `action` or a `method` is taken to send that request. */
export function forms(): PageForm[] {
  const [selectorOf, kept] = [createSelectors(), keptValues()];
  return formsInPage().map((target) => {
    const submission = { target, submitter: submitterOf(target) };
    const form = describeForm(submission, selectorOf);
    const action = settingOf(submission, 'action');
    const isNamed =
      (action && !/^(?:#|javascript:)/i.test(action)) || settingOf(submission, 'method');
    const request = isNamed && navigates(submission) ? requestOf(submission) : undefined;
    if (!request?.url.startsWith('http')) return form;
    const trigger = { label: form.label, form: form.selector, agoMs: 0 };
    return {
      ...form,
      request: { ...request, controls: form.controls, kept: keptIn(request, kept), trigger },
    };
  });
}

export function describeForm(
  { target, submitter }: Submission,
  selectorOf = createSelectors(),
): PageForm {
  const form = target as HTMLFormElement;
  const button = submitter ?? submitterOf(form);
  return {
    selector: selectorOf(form),
    label: button ? labelOf(button) : '',
    toolName: attribute(form, 'toolname') || undefined,
    controls: fieldsOf(form).map(controlOf),
  };
}

/** The request that the browser makes for a form. */
export function requestOf(submission: Submission, given?: FormData): Omit<Exchange, 'kept'> {
  const fields = bodyOf(
    given ?? new FormData(submission.target as HTMLFormElement, submission.submitter),
  );
  const [method, action] = [methodOfSubmission(submission), addressOfSubmission(submission)];
  const common = { kind: 'form' as const, method, headers: {}, page: location.href };
  if (method === 'GET')
    return { ...common, url: `${action.replace(/[?#].*/s, '')}?${fields.body}` };
  return {
    ...common,
    url: action,
    ...fields,
    isMultipart: settingOf(submission, 'enctype') === 'multipart/form-data',
  };
}
