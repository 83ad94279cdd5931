import { describeThrown } from '../../core/calls/thrown.ts';
import type { Execution } from '../../core/tools/host.ts';
import { parse } from '../builtins.ts';
import { errorLine, failed, refusedByBrowser, REMOVED } from '../outcomes.ts';
import { attribute } from '../submission.ts';
import { controlsOf } from './forms.ts';

/** What the probe saw happen to a form during a call. */
export interface FormEvents {
  activated: boolean;
  submitted: boolean;
  reset: boolean;
  /** Each control that failed validation, with the browser's message. */
  invalid: Set<string>;
}

const NOT_AN_AGENT_ANY_MORE =
  'If you submit it in the page now, that is your own act, and its result is not shown here.';

/**
 * Why the browser ended a form's call with an error, when the page gave no response. From Chrome
 * 158 its errors are generic, so this goes by the form's events.
 */
export function formFailure(
  form: HTMLFormElement,
  args: string,
  events: FormEvents,
  error: unknown,
): Execution {
  const agentError = errorLine(error);
  const unsubmitted = { agentError, unsubmitted: true };
  if (events.submitted) {
    const message =
      'The form was submitted, but the page gave no result: its submit handler must call respondWith() after preventDefault().';
    return failed('NoResponse', message, { agentError });
  }
  if (events.reset) {
    return {
      kind: 'cancelled',
      note: 'The form was reset before it was submitted.',
      ...unsubmitted,
    };
  }
  if (events.invalid.size > 0) {
    const message = `The form failed validation, so the browser ended the call without submitting it. ${[...events.invalid].join(' ')} ${NOT_AN_AGENT_ANY_MORE}`;
    return failed('InvalidForm', message, unsubmitted);
  }

  const names = new Set(controlsOf(form).map((control) => attribute(control, 'name')?.trim()));
  const unknown = Object.keys(parse(args) as object).filter((name) => !names.has(name));
  const { name, message } = describeThrown(error);
  if (unknown.length > 0 || name === 'DataError' || /parameter|invalid value|pars/i.test(message)) {
    const reason =
      unknown.length > 0 ? `It has no control named ${unknown.join(' or ')}.` : message;
    const refusal = `The browser could not fill in the form, so it was not submitted. ${reason}`;
    return failed('Refused', refusal, { agentError, unsent: true });
  }
  if (!events.activated)
    return form.isConnected ? refusedByBrowser(error) : { ...REMOVED, agentError };
  if (!form.isConnected || name === 'AbortError' || /definition/i.test(message)) {
    const note = `The page changed or removed the form before it was submitted, so the browser ended the call. ${NOT_AN_AGENT_ANY_MORE}`;
    return { kind: 'gone', note, ...unsubmitted };
  }
  return failed(
    'Refused',
    `The browser ended the call before the form was submitted. ${message}`,
    unsubmitted,
  );
}
