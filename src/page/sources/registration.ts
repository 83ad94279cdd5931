import type { WireTool } from '../../core/calls/protocol/messages.ts';
import type { Execution } from '../../core/tools/host.ts';
import { DESCRIPTOR_KEYS, otherFieldsOf } from '../../core/tools/tool.ts';
import { clip } from '../../core/base/text.ts';
import { apply, parse, stringify, type Stack } from '../builtins.ts';
import type { Catalog, Entry, PageCall } from '../catalog.ts';
import { snapshotOf, type Snapshot } from '../descriptor.ts';
import { isObject } from '../intercept.ts';
import { leavingNow, onLeaving } from '../navigation.ts';
import {
  errorLine,
  failed,
  refusedByBrowser,
  registeredIn,
  REMOVED,
  returned,
} from '../outcomes.ts';
import type { ToolFields } from './context-api.ts';
import { callForm } from './form-calls.ts';
import { describeForm, findForm } from './forms.ts';
import { callDirectly, endWith, executionOf, inputText, observeCall, watchRun } from './handler.ts';
import type { Handler, RealEnd } from './handler.ts';
import type { CallableContext, Execute } from './listed-tool.ts';

interface Expected {
  input: string;
  call: PageCall;
  onEnd: (end: RealEnd) => void;
}

/** A tool whose registration the probe saw, so that it knows the tool's real handler. */
export class Registration implements Entry {
  readonly name: string;
  /** What the API is given in the tool's place: the same, but for a handler that is watched. */
  readonly standIn: ToolFields = {};
  /** The browser's API, if the tool is registered there, by the page or by its polyfill. */
  native?: CallableContext;

  readonly #catalog: Catalog;
  readonly #tool: ToolFields;
  readonly #source: 'imperative' | 'polyfill';
  readonly #handler: Handler;
  readonly #snapshot: Snapshot;
  readonly #stack: Stack;
  /** Our calls that are on their way through the browser to the handler. */
  readonly #expected = new Set<Expected>();
  /** How often the handler has run for a call that was not recognised as ours. */
  #otherRuns = 0;

  constructor(
    catalog: Catalog,
    tool: ToolFields,
    source: 'imperative' | 'polyfill',
    stack: Stack,
    exposedTo?: unknown,
  ) {
    this.#stack = stack;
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
    this.#snapshot = snapshotOf(standIn, exposedTo);
  }

  describe(): Omit<WireTool, 'id'> {
    const form = this.#form();
    const known = { ...this.#snapshot, isPolyfillOnly: !this.native || undefined };
    if (form) return { ...known, source: 'declarative', form: describeForm(form) };
    return {
      ...known,
      otherFields: otherFieldsOf(this.standIn),
      source: this.#source,
      ...registeredIn(this.#stack),
    };
  }

  run(call: PageCall): void {
    if (this.native) {
      return this.native.whenCallable(this, call, (execute) => this.#callThrough(execute, call));
    }
    const execute: Execute = (signal) =>
      callDirectly(this.#handler, this.#tool, { ...call, signal });
    const form = this.#form();
    if (form) callForm(form, call, execute, false);
    else endWith(call, execute(call.signal));
  }

  /** A polyfill registers the page's forms like any other tool. */
  #form(): HTMLFormElement | undefined {
    return this.native ? undefined : findForm(this.name);
  }

  #execute(self: unknown, args: unknown[]): unknown {
    const run = (): unknown => apply(this.#handler, self, args);
    const ours = this.#claim(args[0]);
    if (ours) return watchRun(() => ours.call.during(run), ours.onEnd);
    this.#otherRuns++;
    const onEnd = observeCall(this.#catalog, this, args[0]);
    return onEnd ? watchRun(run, onEnd) : run();
  }

  /** The browser does not say who calls. Equal calls reach the handler in the order sent. */
  #claim(input: unknown): Expected | undefined {
    const text = this.#expected.size > 0 && inputText(input);
    for (const expected of this.#expected) {
      if (expected.input === text && this.#expected.delete(expected)) return expected;
    }
    return undefined;
  }

  #callThrough(execute: Execute, call: PageCall): void {
    const watch = new AbortController();
    const otherRuns = this.#otherRuns;
    let real: RealEnd | undefined;
    let agentError: string | undefined;
    // The browser's answer is used where there is one. The handler's own end stands in for it if
    // the browser gives an error, or if the page is leaving and the answer may never arrive.
    const endByHandler = (): void => real && call.end({ ...executionOf(real), agentError });
    const expected: Expected = {
      input: stringify(parse(call.args)),
      call,
      onEnd(end) {
        real = end;
        if (agentError !== undefined || ('value' in end && leavingNow())) endByHandler();
      },
    };
    this.#expected.add(expected);
    onLeaving(endByHandler, watch.signal);

    const answered = (text: unknown): void => {
      const value = real && 'value' in real ? real.value : undefined;
      // Chrome 150 gives "[object Object]" for a result that JSON cannot carry.
      const own = isObject(value) && !/^(?:\{|\[(?!object ))/.test(String(text)) && returned(value);
      if (own && own.kind === 'failed') return call.end({ ...own, agentError: clip(String(text)) });
      const note = 'The tool returned an empty string, and the browser put this in its place.';
      call.end(value === '' && text !== '' ? { ...returned(text), note } : returned(text));
    };
    const rejected = (error: unknown): void => {
      agentError = errorLine(error);
      if (!this.#expected.has(expected)) endByHandler();
      else call.end(this.#unseenEnd(error, this.#otherRuns > otherRuns));
    };
    void execute(call.signal)
      .then(answered, rejected)
      .finally(() => {
        this.#expected.delete(expected);
        watch.abort();
      });
  }

  /** The browser gave an error for a call that the handler was not seen to get. */
  #unseenEnd(error: unknown, mayHaveRun: boolean): Execution {
    const agentError = errorLine(error);
    if (mayHaveRun)
      return failed('Failed', 'The call failed, and the tool may have run.', { agentError });
    return this.#catalog.has(this) ? refusedByBrowser(error) : { ...REMOVED, agentError };
  }
}
