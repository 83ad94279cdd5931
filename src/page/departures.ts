import { navigationApi, nextTask } from './builtins.ts';
import { navigates, settingOf, targetOf, type Submission } from './sources/submission.ts';
import type { Owner } from './trace/traced-call.ts';
import { addressOf, type Tracer } from './trace/tracer.ts';

/** Traces what leaves the page with no answer to a script: beacons, socket messages and forms. */
export function watchDepartures(tracer: Tracer, signal: AbortSignal): void {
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
    const update = tracer.request({
      kind: 'beacon',
      method: 'POST',
      url: addressOf(address),
      body,
    });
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
  const onNavigate = ({ sourceElement }: NavigateEvent): void => {
    // The page may not live until the calls have ended.
    for (const call of tracer.open) call.check();
    // A form navigates in a later task than its submission, which was traced.
    const isForm = sourceElement && !sourceElement.matches('a, area');
    if (!isForm) tracer.changed();
  };
  navigationApi?.addEventListener('navigate', onNavigate, { signal });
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
  void nextTask().then(() => {
    if (!event.defaultPrevented) traceForm(tracer, submission, tracer.claimOn(event) ?? owner);
    end();
  });
}

function traceForm(tracer: Tracer, submission: Submission, owner: Owner): void {
  if (!navigates(submission)) return;
  const method = settingOf(submission, 'method')?.toUpperCase() === 'POST' ? 'POST' : 'GET';
  const url = addressOf(settingOf(submission, 'action') || location.href);
  const leavesPage = targetOf(submission) === '_self';
  tracer.request({ kind: 'form', method, url, leavesPage }, owner);
  if (leavesPage) tracer.changed(undefined, owner);
}
