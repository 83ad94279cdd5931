import type { Outgoing } from '../../core/calls/guard/outgoing.ts';
import { apply, navigationApi } from '../builtins.ts';
import { intercept } from '../intercept.ts';
import {
  addressOfSubmission,
  methodOfSubmission,
  navigates,
  noteResent,
  settingOf,
  type Submission,
} from '../submission.ts';
import type { Owner } from '../trace/traced-call.ts';
import type { Tracer } from '../trace/tracer.ts';
import type { Guard } from './guard.ts';
import { bodyOf } from '../outgoing.ts';

// oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
const { submit } = HTMLFormElement.prototype;

const NOT_SENT = 'Toolscope held this form, so the server did not get it.';

/** Holds a form that a guarded call submits. In the CLI's rehearsals, the network's guard does that. */
export function guardForms(guard: Guard, tracer: Tracer, signal: AbortSignal): void {
  const isActive = (): boolean => guard.isActive() && (!guard.isRehearsed || guard.isSealed);
  /** The forms that may navigate, and whose work each of the others is. */
  const cleared = new WeakSet<object>();
  const owners = new WeakMap<object, Owner>();

  /** Gives nothing if the form may go. Else it is held, and the promise says if it was sent after all. */
  const hold = (
    submission: Submission,
    owner: Owner,
    given?: FormData,
  ): Promise<boolean> | undefined => {
    const form = submission.target as HTMLFormElement;
    const method = methodOfSubmission(submission);
    if (!navigates(submission) || (method !== 'POST' && !guard.isSealed)) return undefined;
    const fields = given ?? new FormData(form, submission.submitter);
    const url = addressOfSubmission(submission);
    const request: Outgoing = { kind: 'form', method, url, headers: {}, ...bodyOf(fields) };
    const verdict = guard.judge(request, owner);
    if (typeof verdict === 'string')
      return guard.isSealed ? Promise.resolve(false) : void cleared.add(form);
    const copy = copyOf(submission, url, fields);
    return guard.hold(request, verdict).then(({ release }) => {
      if (release !== 'send') return false;
      cleared.add(copy);
      noteResent(form, copy);
      document.documentElement.append(copy);
      tracer.run(owner, () => apply(submit, copy, []));
      return true;
    });
  };

  intercept(
    HTMLFormElement.prototype,
    'submit',
    (args, proceed, self) => {
      const form = self as HTMLFormElement;
      const held = form.isConnected && hold({ target: form, submitter: null }, tracer.current());
      return held ? undefined : proceed(...args);
    },
    isActive,
  );

  const onSubmit = (event: SubmitEvent): void => {
    if (!isActive() || !event.isTrusted) return;
    const [form, found] = [event.target!, tracer.current()];
    cleared.delete(form);
    owners.set(form, found);
    // A listener that is added now runs after the page's own, which may handle the form themselves.
    const last = (each: Event): void => {
      const isOpen = each === event && !event.defaultPrevented;
      const held = isOpen ? hold(event, tracer.claimOn(event) ?? found) : undefined;
      if (!held) return;
      event.preventDefault();
      const { agentInvoked, respondWith } = event as SubmitEvent & {
        agentInvoked?: boolean;
        respondWith?: (answer: Promise<unknown>) => void;
      };
      // The result of a form that was sent after all is the page that it leads to.
      const answer = held.then((wasSent) =>
        wasSent ? new Promise(() => {}) : { error: NOT_SENT },
      );
      if (agentInvoked) respondWith?.call(event, answer);
    };
    window.addEventListener('submit', last, { once: true, signal });
  };
  window.addEventListener('submit', onSubmit, { capture: true, signal });

  // The window never hears of a form in a shadow root, or of one whose event was stopped.
  const onNavigate = (event: NavigateEvent): void => {
    const { formData, sourceElement: source } = event;
    const form =
      source instanceof HTMLFormElement ? source : (source as HTMLButtonElement | null)?.form;
    if (!isActive() || !formData || !form || cleared.delete(form)) return;
    const submission = {
      target: form,
      submitter: source === form ? null : (source as HTMLElement),
    };
    if (hold(submission, owners.get(form) ?? tracer.current(), formData)) event.preventDefault();
  };
  navigationApi?.addEventListener('navigate', onNavigate, { signal });
}

/** A hidden form that sends exactly these fields, whatever becomes of the real one meanwhile. */
function copyOf(submission: Submission, action: string, fields: FormData): HTMLFormElement {
  const [enctype, target] = ['enctype', 'target'].map((name) => settingOf(submission, name) ?? '');
  const copy = Object.assign(document.createElement('form'), {
    action,
    enctype,
    target,
    method: 'post',
    hidden: true,
  });
  const controls = Array.from(fields, ([name, value]) => {
    const control = Object.assign(document.createElement('input'), { name, type: 'hidden' });
    if (typeof value === 'string') return Object.assign(control, { value });
    const transfer = new DataTransfer();
    if (value.name) transfer.items.add(value);
    return Object.assign(control, { type: 'file', files: transfer.files });
  });
  copy.append(...controls);
  return copy;
}
