import { CaughtErrors } from '../core/calls/error-behind-failure.ts';
import type { HostMessage, ProbeMessage } from '../core/calls/protocol/messages.ts';
import { routeOf } from '../core/tools/detour.ts';
import type { Execution } from '../core/tools/host.ts';
import { clip } from '../core/base/text.ts';
import { quietly } from './builtins.ts';
import type { Catalog } from './catalog.ts';
import type { Guard } from './guard/guard.ts';
import { MOVED, REMOVED, threw } from './outcomes.ts';
import { traceSubmit } from './one-way-requests.ts';
import { typedPasswords } from './secrets/typed-passwords.ts';
import { controlsOf } from './sources/forms.ts';
import { PageChanges } from './trace/page-changes.ts';
import { TracedCall } from './trace/traced-call.ts';

const { Promise: NativePromise, URL } = window;

interface OpenCall {
  controller: AbortController;
  /** `waiting`: a form waits for its user. `navigated`: the host reads its result elsewhere. */
  state: 'running' | 'waiting' | 'navigated';
  /** The tool's own code is over, or the host has stopped waiting for it. */
  finish: (execution?: Execution) => Execution | undefined;
}

/** The calls that a host has asked for in this document. */
export class HostCalls {
  readonly changes: PageChanges;
  readonly #catalog: Catalog;
  readonly #guard: Guard;
  readonly #send: (message: ProbeMessage) => void;
  readonly #open = new Map<string, OpenCall>();
  readonly #traces = new Map<string, TracedCall>();
  readonly #caught = new CaughtErrors();

  constructor(catalog: Catalog, guard: Guard, send: (message: ProbeMessage) => void) {
    this.changes = new PageChanges(catalog.tracer);
    this.#catalog = catalog;
    this.#guard = guard;
    this.#send = send;
  }

  start(message: Extract<HostMessage, { type: 'call' }>): void {
    const { id, toolId, args } = message;
    const { entries, activity, tracer } = this.#catalog;
    const entry = entries.get(toolId);
    if (!entry) return this.#send({ type: 'ended', id, execution: REMOVED });
    // The user may have left the page that the call was approved for, before its host has heard.
    const { url = location.href } = message;
    if (routeOf(new URL(url)) !== routeOf(new URL(location.href))) {
      return this.#send({ type: 'ended', id, execution: MOVED });
    }

    const trace = new TracedCall(message, (part) => {
      if (this.#traces.has(id)) this.#send({ type: 'trace', id, part });
    });
    const withCaught = this.#caught.watch();
    const call: OpenCall = {
      controller: trace.cancelled,
      state: 'running',
      finish: (execution) => {
        if (!trace.isRunning) return execution;
        // A full trace goes on until the host has seen the page settle.
        void trace.finish().then(() => message.trace !== 'full' && this.endTrace(id));
        return withCaught(execution);
      },
    };
    const isOurs = (): boolean => this.#open.has(id) && call.state !== 'navigated';
    const enter = (state: OpenCall['state'], message: ProbeMessage): void => {
      if (!isOurs()) return;
      call.state = state;
      activity.touch();
      this.#send(message);
    };
    const end = (execution: Execution): void => {
      if (!isOurs()) return;
      this.#open.delete(id);
      activity.touch();
      this.tellPasswords();
      this.#send({ type: 'ended', id, execution: call.finish(execution)! });
      if (message.trace === 'full') trace.check();
    };
    this.#open.set(id, call);
    this.#traces.set(id, trace);
    if (message.trace === 'full') quietly(() => this.changes.follow(trace));
    tracer.open.add(trace);
    this.tellPasswords();
    activity.callStarted();
    this.#guard.callStarted(trace);
    try {
      entry.run({
        args,
        signal: call.controller.signal,
        end,
        during: (work) => {
          const result = tracer.run(trace.owner, work);
          return result instanceof NativePromise ? trace.named(result) : result;
        },
        waiting: () => enter('waiting', { type: 'waiting', id }),
        submitted: (event, target) => {
          tracer.claim(event, trace.owner);
          this.tellPasswords(event.target as HTMLFormElement);
          traceSubmit(tracer, event);
          enter('running', { type: 'submitted', id, target: clip(target) });
        },
        navigated: () => enter('navigated', { type: 'navigated', id }),
      });
    } catch (error) {
      end(threw(error));
    }
  }

  /** Tells the host what has been typed as a password, before anything that may repeat it. */
  tellPasswords(form?: HTMLFormElement): void {
    quietly(() => this.#tellPasswords(form));
  }

  #tellPasswords(form?: HTMLFormElement): void {
    const passwords = typedPasswords([...this.changes.controls, ...(form ? controlsOf(form) : [])]);
    if (passwords.length > 0)
      this.#send({ type: 'typed', passwords, calls: [...this.#traces.keys()] });
  }

  /** Reports what the traces can learn only by looking. */
  check(): void {
    if (this.#traces.size > 0) this.tellPasswords();
    for (const trace of this.#traces.values()) trace.check();
  }

  cancel(id: string): void {
    const call = this.#open.get(id);
    this.#open.delete(id);
    call?.finish();
    call?.controller.abort();
  }

  endTrace(id: string): void {
    this.#catalog.tracer.open.delete(this.#traces.get(id)!);
    this.#traces.delete(id);
  }

  /** With no host left to end them, traces would go on and waiting forms stay busy for good. */
  release(): void {
    this.changes.stop();
    for (const id of this.#traces.keys()) this.endTrace(id);
    for (const [id, call] of this.#open) {
      if (call.state === 'running') call.finish();
      else this.cancel(id);
    }
  }
}
