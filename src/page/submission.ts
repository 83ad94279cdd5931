import { addressOf } from './trace/tracer.ts';

// A control named `elements` or `getAttribute` hides the form's own property of that name.
export function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name);
}

/** A form, and the button that submits it. */
export type Submission = Pick<SubmitEvent, 'target' | 'submitter'>;

export function settingOf({ target, submitter }: Submission, name: string): string | null {
  return (submitter && attribute(submitter, `form${name}`)) ?? attribute(target as Element, name);
}

/** False for a form that only closes its dialog. */
export function navigates(submission: Submission): boolean {
  return settingOf(submission, 'method')?.toLowerCase() !== 'dialog';
}

export function targetOf(submission: Submission): string {
  const target =
    settingOf(submission, 'target') ||
    document.querySelector<HTMLBaseElement>('base[target]')?.target;
  if (!target || target === window.name) return '_self';
  return /^_(?:self|top|parent|blank)$/i.test(target) ? target.toLowerCase() : target;
}

export function methodOfSubmission(submission: Submission): 'GET' | 'POST' {
  return settingOf(submission, 'method')?.toUpperCase() === 'POST' ? 'POST' : 'GET';
}

export function addressOfSubmission(submission: Submission): string {
  return addressOf(settingOf(submission, 'action') || location.href);
}

const resent = new WeakMap<object, HTMLFormElement>();

/** A form was held, and the user has let a copy of it go. */
export function noteResent(form: HTMLFormElement, copy: HTMLFormElement): void {
  resent.set(form, copy);
}

export function isResentBy(form: HTMLFormElement, source: Element | null): boolean {
  return source !== null && resent.get(form) === source;
}
