import type { WireTool } from '../../core/calls/protocol/messages.ts';
import type { Execution } from '../../core/tools/host.ts';
import type { Entry, PageCall } from '../catalog.ts';
import { snapshotOf, type Snapshot } from '../descriptor.ts';
import { startedLate } from '../lifecycle.ts';
import { errorLine, refusedByBrowser, REMOVED, returned, threw } from '../outcomes.ts';
import type { ToolHandle } from './context-api.ts';
import { callForm } from './form-calls.ts';
import { describeForm } from './forms.ts';

/** Makes the call, once. */
export type Execute = (signal: AbortSignal) => Promise<unknown>;

/** A `modelContext` through which tools can be called: see `ContextTools`. */
export interface CallableContext {
  source: 'imperative' | 'polyfill';
  whenCallable(entry: Entry, call: PageCall, send: (execute: Execute) => void): void;
}

/** A tool known only from the API's list: a form, or one registered before the probe came. */
export class ListedTool implements Entry {
  readonly name: string;
  readonly form?: HTMLFormElement;
  readonly #context: CallableContext;
  readonly #snapshot: Snapshot;

  constructor(context: CallableContext, fields: ToolHandle, form: HTMLFormElement | undefined) {
    this.name = fields.name;
    this.form = form;
    this.#context = context;
    this.#snapshot = snapshotOf(fields);
  }

  isSameAs(other: ListedTool): boolean {
    return this.form === other.form && this.#snapshot.descriptor === other.#snapshot.descriptor;
  }

  describe(): Omit<WireTool, 'id'> {
    const known = {
      ...this.#snapshot,
      isPolyfillOnly: this.#context.source === 'polyfill' || undefined,
    };
    return this.form
      ? { ...known, source: 'declarative', form: describeForm(this.form) }
      : { ...known, source: this.#context.source, partial: startedLate || undefined };
  }

  run(call: PageCall): void {
    const isNative = this.#context.source === 'imperative';
    this.#context.whenCallable(this, call, (execute) => {
      if (this.form) return callForm(this.form, call, execute, isNative);
      // A polyfill may run the handler at once.
      void Promise.resolve(call.during(() => execute(call.signal)))
        .then(returned, isNative ? browserFailure : threw)
        .then((execution) => call.end(execution));
    });
  }
}

/** The probe cannot see this tool's handler, so the browser's error is all that there is to go by. */
function browserFailure(error: unknown): Execution {
  const { name } = Object(error) as Error;
  if (name === 'NotFoundError') return { ...REMOVED, agentError: errorLine(error) };
  const hasRun = ['OperationError', 'UnknownError'].includes(name) && window.origin !== 'null';
  if (hasRun) return { ...threw(error), note: 'Reload the page to see the real error.' };
  return name === 'AbortError'
    ? { kind: 'gone', agentError: errorLine(error) }
    : refusedByBrowser(error);
}
