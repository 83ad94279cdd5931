import { splitMark } from '../core/calls/guard/outgoing.ts';
import { navigationApi, nextTask, now } from './builtins.ts';
import {
  addressOfSubmission,
  methodOfSubmission,
  navigates,
  targetOf,
  type Submission,
} from './submission.ts';
import { USER, type Owner } from './trace/traced-call.ts';
import { addressOf, type Tracer } from './trace/tracer.ts';

const ROUTER_MS = 3000;

/** Traces what leaves the page with no answer to a script: beacons, socket messages and forms. */
export function watchOneWayRequests(tracer: Tracer, signal: AbortSignal): void {
  const afterSending = (
    object: object,
    method: string,
    trace: (args: unknown[], self: never, result: unknown) => void,
  ): void =>
    tracer.intercept(object, method, (args, proceed, self) => {
      const result = proceed(...args);
      trace(args, self as never, result);
      return result;
    });

  afterSending(Navigator.prototype, 'sendBeacon', ([address, body], _, isQueued) => {
    const { url, mark } = splitMark(addressOf(address));
    if (mark === 'released') return;
    const update = tracer.request({ kind: 'beacon', method: 'POST', url, body });
    if (!isQueued) update({ failure: 'failed' });
  });
  afterSending(WebSocket.prototype, 'send', ([body], { url, readyState }: WebSocket) => {
    const update = tracer.request({ kind: 'socket', method: 'SEND', url, body });
    if (readyState !== WebSocket.OPEN) update({ failure: 'failed' });
  });
  afterSending(HTMLFormElement.prototype, 'submit', (_, form: HTMLFormElement) => {
    if (form.isConnected) traceForm(tracer, { target: form, submitter: null }, tracer.current());
  });

  const onSubmit = (event: SubmitEvent): void => traceSubmit(tracer, event);
  window.addEventListener('submit', onSubmit, { capture: true, signal });
  window.addEventListener('formdata', noteFields, { capture: true, signal });
  const onNavigate = ({ sourceElement, userInitiated }: NavigateEvent): void => {
    // The page may not live until the calls have ended.
    for (const call of tracer.open) call.check();
    // A form navigates in a later task than its submission, which was traced.
    const isForm = sourceElement && !sourceElement.matches('a, area');
    const owner = tracer.current();
    // A router may take a while to follow the user's click.
    const isUsers = userInitiated || now() - tracer.userActedAt < ROUTER_MS;
    if (!isForm) tracer.changed(undefined, !owner.sure && isUsers ? USER : owner);
  };
  navigationApi?.addEventListener('navigate', onNavigate, { signal });
}

/** What each form last sent. Asking the form itself would run the page's `formdata` listeners again. */
const sentFields = new WeakMap<object, FormData>();

function noteFields(event: Event): void {
  sentFields.set(event.target!, (event as FormDataEvent).formData);
}

const traced = new WeakSet<Event>();

/** Traces a form's request, unless one of the event's listeners prevents it. */
export function traceSubmit(tracer: Tracer, event: SubmitEvent): void {
  if (tracer.open.size === 0 || !event.isTrusted || traced.has(event)) return;
  traced.add(event);
  // An event in a shadow root forgets its target once it has been dispatched.
  const submission = { target: event.target, submitter: event.submitter };
  const owner = tracer.current();
  const end = tracer.begin(owner);
  // The window does not hear this event from a shadow root.
  const listening = new AbortController();
  EventTarget.prototype.addEventListener.call(event.target, 'formdata', noteFields, {
    signal: listening.signal,
  });
  void nextTask().then(() => {
    listening.abort();
    if (!event.defaultPrevented) traceForm(tracer, submission, tracer.claimOn(event) ?? owner);
    end();
  });
}

function traceForm(tracer: Tracer, submission: Submission, owner: Owner): void {
  if (!navigates(submission)) return;
  // The network's guard reports a rehearsal's form, which it alone can answer.
  if (owner.calls.some(({ settings }) => settings.orders?.mode === 'rehearse')) return;
  const [method, url] = [methodOfSubmission(submission), addressOfSubmission(submission)];
  const leavesPage = targetOf(submission) === '_self';
  const body = method === 'POST' ? sentFields.get(submission.target!) : undefined;
  tracer.request({ kind: 'form', method, url, leavesPage, body }, owner);
  if (leavesPage) tracer.changed(undefined, owner);
}
