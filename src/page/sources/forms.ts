import type { WireTool } from '../../core/protocol/messages.ts';
import { nextTask } from '../builtins.ts';
import type { Catalog, Entry, PageCall } from '../catalog.ts';
import { intercept } from '../intercept.ts';
import { onLeaving } from '../lifecycle.ts';
import { clip, errorLine, returned, threw } from '../outcomes.ts';
import { executionOf, observeCall, watchRun, type RealEnd } from './handler.ts';

type AgentSubmitEvent = SubmitEvent & { agentInvoked?: boolean };

// A control named `elements` or `getAttribute` hides the form's own property of that name.
function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name);
}

function controlsOf(form: HTMLFormElement): Element[] {
  return [...(Reflect.get(HTMLFormElement.prototype, 'elements', form) as HTMLCollection)];
}

/** The declarative tools' forms by name, those in open shadow roots too. */
export function findForms(
  root: ParentNode = document,
  found = new Map<string, HTMLFormElement>(),
): Map<string, HTMLFormElement> {
  for (const element of root.querySelectorAll('*')) {
    const name = element instanceof HTMLFormElement ? attribute(element, 'toolname') : null;
    if (name !== null && !found.has(name)) found.set(name, element as HTMLFormElement);
    if (element.shadowRoot instanceof ShadowRoot) findForms(element.shadowRoot, found);
  }
  return found;
}

export function findForm(name: string): HTMLFormElement | undefined {
  return [...document.forms].find((form) => attribute(form, 'toolname') === name);
}

export function describeForm(form: HTMLFormElement): NonNullable<WireTool['form']> {
  const passwords = controlsOf(form).filter(
    (control) => control instanceof HTMLInputElement && control.type === 'password',
  );
  return {
    autoSubmit: attribute(form, 'toolautosubmit') !== null,
    passwords: passwords.slice(0, 1000).map((control) => clip(attribute(control, 'name') ?? '')),
  };
}

function settingOf({ target, submitter }: SubmitEvent, name: string): string | null {
  return (submitter && attribute(submitter, `form${name}`)) ?? attribute(target as Element, name);
}

function targetOf(event: SubmitEvent): string {
  const target =
    settingOf(event, 'target') || document.querySelector<HTMLBaseElement>('base[target]')?.target;
  if (!target || target === window.name) return '_self';
  return /^_(?:self|top|parent|blank)$/i.test(target) ? target.toLowerCase() : target;
}

/** Learns what a submit event's handler passes to `respondWith`, whose error the browser hides. */
function watchResponse(event: SubmitEvent, onEnd: (end: RealEnd) => void): () => boolean {
  let responded = false;
  const undo = intercept(event, 'respondWith', (args, proceed, self) => {
    if (self !== event) return proceed(...args);
    responded = true;
    return proceed(watchRun(() => args[0], onEnd));
  });
  void nextTask().then(undo);
  return () => responded;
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
  let real: RealEnd | undefined;

  const onSubmit = (event: Event): void => {
    if (event.target !== form) return;
    navigates = settingOf(event as SubmitEvent, 'method')?.toLowerCase() !== 'dialog';
    call.submitted(targetOf(event as SubmitEvent));
    const responded = watchResponse(event as SubmitEvent, (end) => (real = end));
    // The document may be gone before the browser's own answer reaches it.
    onLeaving(({ sourceElement }) => {
      const byForm = sourceElement === form || sourceElement === (event as SubmitEvent).submitter;
      if (sourceElement && byForm && !responded()) call.navigated();
    }, signal);
  };
  const root = Node.prototype.getRootNode.call(form);
  (root === document ? window : root).addEventListener('submit', onSubmit, {
    capture: true,
    signal,
  });
  calling.add(form);
  signal.addEventListener('abort', () => calling.delete(form));

  if (!describeForm(form).autoSubmit) call.waiting();
  void start()
    .then(
      (result) =>
        result == null && navigates && !real ? call.navigated() : call.end(returned(result)),
      (error: unknown) => {
        if (!real)
          return call.end(
            form.isConnected ? threw(error) : { kind: 'gone', agentError: errorLine(error) },
          );
        call.end({ ...executionOf(real), agentError: errorLine(error) });
      },
    )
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
    const responded = watchResponse(event, onEnd);
    void nextTask().then(() => {
      if (!responded()) onEnd({ value: null }, 'The form was submitted, and gave no answer here.');
    });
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
