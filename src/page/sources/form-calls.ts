import type { Execution } from '../../core/tools/host.ts';
import { nextTask } from '../builtins.ts';
import type { Catalog, Entry, PageCall } from '../catalog.ts';
import { intercept } from '../intercept.ts';
import { onLeaving } from '../lifecycle.ts';
import { errorLine, returned, threw } from '../outcomes.ts';
import { attribute, controlsOf, describeForm } from './forms.ts';
import { executionOf, observeCall, watchRun, type RealEnd } from './handler.ts';

type AgentSubmitEvent = SubmitEvent & { agentInvoked?: boolean };

function settingOf({ target, submitter }: SubmitEvent, name: string): string | null {
  return (submitter && attribute(submitter, `form${name}`)) ?? attribute(target as Element, name);
}

function targetOf(event: SubmitEvent): string {
  const target =
    settingOf(event, 'target') || document.querySelector<HTMLBaseElement>('base[target]')?.target;
  if (!target || target === window.name) return '_self';
  return /^_(?:self|top|parent|blank)$/i.test(target) ? target.toLowerCase() : target;
}

/** How what the page passes to `respondWith` ends, since the browser hides its error. */
function responseTo(event: SubmitEvent): Promise<RealEnd | undefined> {
  return new Promise((resolve) => {
    let responded = false;
    const undo = intercept(event, 'respondWith', (args, proceed, self) => {
      if (self !== event) return proceed(...args);
      responded = true;
      return proceed(watchRun(() => args[0], resolve));
    });
    void nextTask().then(() => {
      undo();
      if (!responded) resolve(undefined);
    });
  });
}

const calling = new WeakSet<HTMLFormElement>();

/** Follows our call of a form through its wait, its submission and its navigation. */
export function callForm(
  form: HTMLFormElement,
  call: PageCall,
  start: () => Promise<unknown>,
): void {
  const watch = new AbortController();
  const signal = AbortSignal.any([watch.signal, call.signal]);
  let navigates = false;
  let response: Promise<RealEnd | undefined> | undefined;

  const onSubmit = (event: SubmitEvent): void => {
    if (event.target !== form) return;
    navigates = settingOf(event, 'method')?.toLowerCase() !== 'dialog';
    response = responseTo(event);
    call.submitted(targetOf(event));
    // The document may be gone before the browser's own answer reaches it.
    onLeaving(({ sourceElement }) => {
      if (sourceElement === (event.submitter ?? form) && !event.defaultPrevented) call.navigated();
    }, signal);
  };
  const root = Node.prototype.getRootNode.call(form);
  const listening = root === document ? window : root;
  listening.addEventListener('submit', onSubmit as EventListener, { capture: true, signal });
  calling.add(form);
  signal.addEventListener('abort', () => calling.delete(form));

  const answered = async (result: unknown): Promise<void> => {
    if (result != null || !response) return call.end(returned(result));
    const real = await response;
    if (real) call.end({ ...executionOf(real), agentError: String(result) });
    else if (navigates) call.navigated();
    else call.end(returned(result));
  };
  const refused = async (error: unknown): Promise<void> => {
    const real = await response;
    const agentError = errorLine(error);
    const hidden: Execution | undefined = real
      ? executionOf(real)
      : form.isConnected
        ? undefined
        : { kind: 'gone' };
    call.end(hidden ? { ...hidden, agentError } : threw(error));
  };
  if (!describeForm(form).autoSubmit) call.waiting();
  void start()
    .then(answered, refused)
    .finally(() => watch.abort());
}

/** Logs the forms that other agents submit. */
export function observeForms(catalog: Catalog, entryOf: (name: string) => Entry | undefined): void {
  const onSubmit = (event: AgentSubmitEvent): void => {
    const form = event.target;
    if (!catalog.onOtherCall || !(form instanceof HTMLFormElement) || calling.has(form)) return;
    const entry = event.agentInvoked ? entryOf(attribute(form, 'toolname') ?? '') : undefined;
    const onEnd = entry && observeCall(catalog, entry, fieldsOf(form));
    if (!onEnd) return;
    const note = 'The form was submitted, and gave no answer here.';
    void responseTo(event).then((end) => (end ? onEnd(end) : onEnd({ value: null }, note)));
  };
  window.addEventListener('submit', onSubmit, true);
}

/** Not `new FormData(form)`, which would fire the page's `formdata` listeners again. */
function fieldsOf(form: HTMLFormElement): Record<string, string> {
  const filled = (controlsOf(form) as HTMLInputElement[]).filter(
    ({ name, type, checked }) =>
      name &&
      !['hidden', 'submit', 'button', 'fieldset'].includes(type) &&
      (checked || !['checkbox', 'radio'].includes(type)),
  );
  return Object.fromEntries(filled.map(({ name, value }) => [name, value]));
}
