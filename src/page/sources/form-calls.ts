import { submitForm } from '../../core/calls/host/submit-form.ts';
import { nextTask, quietly } from '../builtins.ts';
import type { PageCall } from '../catalog.ts';
import { onLeaving } from '../navigation.ts';
import { errorLine, failed, REMOVED, returned } from '../outcomes.ts';
import { describeFormChanges } from './form-changes.ts';
import { formFailure, type FormEvents } from './form-failure.ts';
import { lockForm, noteCancelled, whyBusy, type FormLock } from './form-lock.ts';
import { responseTo } from './form-response.ts';
import { describeForm } from './forms.ts';
import { executionOf, type RealEnd } from './handler.ts';
import { isResentBy, navigates, targetOf } from '../submission.ts';

type Execute = (signal: AbortSignal) => Promise<unknown>;

const REPLACED =
  'Another agent called the form before it was submitted, and the browser dropped this call.';

/** Form calls start one after another, so that each knows what the one before it has set off. */
let turn: Promise<unknown> = Promise.resolve();

let hasNoUser = false;

/** From now on, a form that waits for its user is submitted in their place. */
export function submitWaitingForms(): void {
  hasNoUser = true;
}

/** Calls a form unless it is busy, and follows the call through its wait, submission and navigation. */
export function callForm(
  form: HTMLFormElement,
  call: PageCall,
  execute: Execute,
  isNative: boolean,
): void {
  const start = (): Promise<unknown> | void => {
    if (call.signal.aborted) return;
    if (!form.isConnected) return call.end(REMOVED);
    const busy = whyBusy(form);
    if (busy) return call.end(failed('FormBusy', busy, { unsent: true }));
    return new FormCall(form, call).start(execute, isNative);
  };
  turn = turn.then(start).catch((error: unknown) => call.end(failed('Failed', errorLine(error))));
}

class FormCall {
  readonly #form: HTMLFormElement;
  readonly #call: PageCall;
  readonly #events: FormEvents = {
    activated: false,
    submitted: false,
    reset: false,
    invalid: new Set(),
  };
  readonly #lock: FormLock = { onActivated: () => this.#onActivated() };
  /** Aborted when the call is over, to remove its listeners. */
  readonly #watch = new AbortController();
  /** The signal that the browser gets. It is aborted only while that is safe. */
  readonly #inBrowser = new AbortController();
  #isInBrowser = true;
  /** The host is following the form's navigation, and releases the form once that has ended. */
  #isFollowed = false;
  #submission?: SubmitEvent;
  #note?: string;
  #response?: Promise<RealEnd | undefined>;
  #onBegun = (): void => {};
  #onReplaced = (): void => {};

  constructor(form: HTMLFormElement, call: PageCall) {
    this.#form = form;
    this.#call = call;
  }

  /** Resolves once the form is filled and, if it submits itself, the page has handled that. */
  start(execute: Execute, isNative: boolean): Promise<unknown> {
    const [form, call] = [this.#form, this.#call];
    const unlock = lockForm(form, this.#lock);
    const begun = new Promise<void>((resolve) => (this.#onBegun = resolve)).then(nextTask);
    const replaced = new Promise<void>((resolve) => (this.#onReplaced = resolve));
    const released = new Promise((resolve) => call.signal.addEventListener('abort', resolve));
    this.#listen();

    const answered = execute(this.#inBrowser.signal)
      .finally(() => (this.#isInBrowser = false))
      .then(
        (result) => this.#onResult(result),
        (error: unknown) => this.#onError(error),
      );
    // A polyfill fires no event as it begins.
    if (!isNative) this.#onBegun();
    void begun.then(() => {
      if (!this.#isInBrowser || this.#submission || describeForm(form).autoSubmit) return;
      call.waiting();
      if (hasNoUser)
        quietly(() =>
          call.during(() =>
            submitForm([form], Element.prototype.getAttribute.call(form, 'toolname') ?? ''),
          ),
        );
    });
    // A cancel that overtook the start would leave the form submitting with nobody watching.
    void Promise.all([begun, released]).then(() => this.#cancel());
    void Promise.race([answered, replaced]).then(async () => {
      this.#onBegun();
      await this.#response;
      if (this.#isFollowed) await released;
      this.#watch.abort();
      unlock();
    });
    return begun;
  }

  #listen(): void {
    const [form, events] = [this.#form, this.#events];
    const root = Node.prototype.getRootNode.call(form);
    const on = (type: string, listener: (event: Event) => void): void =>
      (root === document ? window : root).addEventListener(type, listener, {
        capture: true,
        signal: this.#watch.signal,
      });
    on('submit', (event) => event.target === form && this.#onSubmit(event as SubmitEvent));
    on('reset', (event) => (events.reset ||= event.target === form));
    on('invalid', ({ target }) => {
      const control = target as HTMLInputElement;
      if (control.form === form)
        events.invalid.add(`${control.name}: ${control.validationMessage}`);
    });
  }

  #onActivated(): void {
    if (!this.#events.activated) {
      this.#events.activated = true;
      return this.#onBegun();
    }
    // Another agent has called the form, and the browser has dropped our call.
    if (!this.#isInBrowser) return;
    this.#isInBrowser = false;
    void Promise.resolve(this.#response).then((real) => {
      const dropped = { kind: 'cancelled', note: REPLACED, unsubmitted: true } as const;
      this.#call.end(real ? executionOf(real) : dropped);
      this.#onReplaced();
    });
  }

  #onSubmit(event: SubmitEvent): void {
    // A page may submit the form again by itself. Only the first submission is this call's.
    if (this.#submission) return;
    this.#submission = event;
    this.#events.submitted = true;
    quietly(() => (this.#note = describeFormChanges(this.#form, this.#call.args)));
    this.#response = responseTo(event);
    this.#call.submitted(event, targetOf(event));
    this.#onBegun();
    void nextTask().then(() => {
      this.#lock.navigates =
        !event.defaultPrevented && navigates(event) && targetOf(event) !== '_blank';
    });
    // The document may be gone before the browser's own answer reaches it.
    onLeaving(({ sourceElement }) => {
      const isOurs = sourceElement === (event.submitter ?? this.#form) && !event.defaultPrevented;
      if (isOurs || isResentBy(this.#form, sourceElement)) this.#follow();
    }, this.#watch.signal);
  }

  #follow(): void {
    this.#isFollowed = true;
    this.#call.navigated();
  }

  async #onResult(result: unknown): Promise<void> {
    const submission = this.#submission;
    if (result != null || !submission)
      return this.#call.end({ note: this.#note, ...returned(result) });
    const real = await this.#response;
    if (real)
      this.#call.end({ note: this.#note, ...executionOf(real), agentError: String(result) });
    else if (navigates(submission)) this.#follow();
    else this.#call.end({ note: this.#note, ...returned(result) });
  }

  async #onError(error: unknown): Promise<void> {
    const real = await this.#response;
    if (real) this.#call.end({ ...executionOf(real), agentError: errorLine(error) });
    else this.#call.end(formFailure(this.#form, this.#call.args, this.#events, error));
  }

  #cancel(): void {
    if (!this.#isInBrowser) return;
    noteCancelled(this.#form);
    this.#inBrowser.abort();
  }
}
