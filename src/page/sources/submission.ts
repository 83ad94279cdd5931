import { attribute } from './forms.ts';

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
