import type { WireTool } from '../../core/protocol/messages.ts';
import { apply, ownOrigin, parse, stringify } from '../builtins.ts';
import type { Catalog, Entry, PageCall } from '../catalog.ts';
import { DESCRIPTOR_KEYS, snapshotOf, type Snapshot } from '../descriptor.ts';
import { leavingNow, onLeaving } from '../lifecycle.ts';
import { errorLine, placeOf, returned, threw } from '../outcomes.ts';
import { executeThrough, type ModelContext, type ToolFields } from './context-api.ts';
import { callForm } from './form-calls.ts';
import { describeForm, findForm } from './forms.ts';
import { callDirectly, endWith, executionOf, inputText, observeCall, watchRun } from './handler.ts';
import type { Handler, RealEnd } from './handler.ts';

interface Expected {
  input: string;
  onEnd: (end: RealEnd) => void;
}

/** A tool whose registration the probe saw, so that it knows the tool's real handler. */
export class Registration implements Entry {
  readonly name: string;
  /** What the API is given in the tool's place: the same, but for a handler that is watched. */
  readonly standIn: ToolFields = {};
  /** The browser's API, if the tool is registered there, by the page or by its polyfill. */
  native?: ModelContext;

  readonly #catalog: Catalog;
  readonly #tool: ToolFields;
  readonly #source: 'imperative' | 'polyfill';
  readonly #handler: Handler;
  readonly #snapshot: Snapshot;
  readonly stack = new Error();
  /** Our calls that are on their way through the browser to the handler. */
  readonly #expected = new Set<Expected>();

  constructor(catalog: Catalog, tool: ToolFields, source: 'imperative' | 'polyfill') {
    this.#catalog = catalog;
    this.#tool = tool;
    this.#source = source;
    this.#handler = tool.execute as Handler;

    const { standIn } = this;
    const execute = (self: unknown, args: unknown[]): unknown =>
      this.#execute(self === standIn ? tool : self, args);
    Object.assign(standIn, tool);
    for (const key of DESCRIPTOR_KEYS) if (key in tool) standIn[key] ??= tool[key];
    standIn.execute = function (this: unknown, ...args: unknown[]): unknown {
      return execute(this, args);
    };
    this.name = String(standIn.name);
    this.#snapshot = snapshotOf(standIn);
  }

  describe(): Omit<WireTool, 'id'> {
    const form = this.#form();
    if (form) return { ...this.#snapshot, source: 'declarative', form: describeForm(form) };
    return { ...this.#snapshot, source: this.#source, registeredAt: placeOf(this.stack) };
  }

  run(call: PageCall): void {
    if (this.native) return this.#callThrough(this.native, call);
    const start = (): Promise<unknown> => callDirectly(this.#handler, this.#tool, call);
    const form = this.#form();
    if (form) callForm(form, call, start);
    else endWith(call, start());
  }

  /** A polyfill registers the page's forms like any other tool. */
  #form(): HTMLFormElement | undefined {
    return this.native ? undefined : findForm(this.name);
  }

  #execute(self: unknown, args: unknown[]): unknown {
    const run = (): unknown => apply(this.#handler, self, args);
    const onEnd = this.#claim(args[0]) ?? observeCall(this.#catalog, this, args[0]);
    return onEnd ? watchRun(run, onEnd) : run();
  }

  /** The browser does not say who calls. Equal calls reach the handler in the order sent. */
  #claim(input: unknown): Expected['onEnd'] | undefined {
    const text = this.#expected.size > 0 && inputText(input);
    const ours = [...this.#expected].find((expected) => expected.input === text);
    if (ours) this.#expected.delete(ours);
    return ours?.onEnd;
  }

  #callThrough(context: ModelContext, call: PageCall): void {
    const watch = new AbortController();
    let real: RealEnd | undefined;
    let refusal: string | undefined;
    // Without the browser's answer only if it was an error, or the document may go before it comes.
    const endByHandler = (): void =>
      real && call.end({ ...executionOf(real), agentError: refusal });
    const expected: Expected = {
      input: stringify(parse(call.args)),
      onEnd(end) {
        real = end;
        if (refusal !== undefined || ('value' in end && leavingNow())) endByHandler();
      },
    };
    this.#expected.add(expected);
    onLeaving(endByHandler, watch.signal);

    const handle = { name: this.name, description: '', window, origin: ownOrigin };
    void executeThrough(context, handle, call)
      .then(
        (text) => {
          const empty = real && 'value' in real && real.value === '';
          const note = 'The tool returned an empty string, and the browser put this in its place.';
          call.end(empty && text !== '' ? { ...returned(text), note } : returned(text));
        },
        (error: unknown) => {
          refusal = errorLine(error);
          if (!this.#expected.has(expected)) endByHandler();
          else
            call.end(
              this.#catalog.has(this) ? threw(error) : { kind: 'gone', agentError: refusal },
            );
        },
      )
      .finally(() => {
        this.#expected.delete(expected);
        watch.abort();
      });
  }
}
