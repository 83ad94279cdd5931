import { fork, type ChildProcess } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { InputError } from '../../../core/base/errors.ts';
import type { Json } from '../../../core/base/json/value.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { FILE_ORIGIN } from '../../../core/base/sites.ts';
import type {
  CallWatch,
  Execution,
  Frame,
  HostCallOptions,
  ToolHost,
} from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { Trace, TracedRequest } from '../../../core/tools/trace.ts';
import { distPath } from '../../dist.ts';
import { Failure, RefusedTool } from '../../failure.ts';
import { PAST_REFUSALS, type FromModule, type KitRefusal, type ToModule } from './messages.ts';

/** How long a module has for its own `exit` listeners, before it is taken to be stuck. */
const EXIT_MS = 1000;
/** A write that is held after this many later calls is not reported. */
const MOST_WATCHED = 100;

interface HeldTrace {
  requests: TracedRequest[];
  onLate?: () => void;
}

/**
 * A module of kit tools, run in a process of its own: each copy starts clean, its imports too;
 * nothing that it prints reaches our stdout; and a handler stuck in a loop can be ended.
 */
export class ModuleHost implements ToolHost {
  /** Why the module has no tools to give, once it is so. */
  failure?: Error;
  /** The tools that the kit refused, if the module was asked to load past them. */
  readonly refusals: KitRefusal[] = [];
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  readonly #listeners = new Set<() => void>();
  readonly #calls = new Map<number, (execution: Execution) => void>();
  readonly #pings: (() => void)[] = [];
  readonly #held = new Map<number, HeldTrace>();
  /** A call is sent in the same task in which its watch begins. */
  #watched?: { id: string; trace: HeldTrace };
  #lastCallId = 0;
  #frames: Frame[];

  constructor(path: string, onOutput: (text: string) => void = () => {}, pastRefusals = false) {
    const url = pathToFileURL(path).href;
    const place = {
      id: '0',
      documentId: crypto.randomUUID(),
      isTop: true,
      url,
      origin: FILE_ORIGIN,
    };
    this.#frames = [{ ...place, status: 'connecting', tools: [], refusals: [], notices: [] }];

    this.#child = fork(
      distPath('cli/module-process.js'),
      pastRefusals ? [url, PAST_REFUSALS] : [url],
      {
        // The caller's own flags, such as `--eval` or `--inspect`, are not meant for the module.
        execArgv: [],
        stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      },
    );
    // Its output goes through us, so that it is masked and a closed stderr cannot end the module.
    for (const stream of [this.#child.stdout!, this.#child.stderr!]) {
      stream.setEncoding('utf8').on('data', onOutput);
    }
    this.#child.on('message', (message: FromModule) => this.#receive(message, path));
    process.once('exit', this.#kill);
    this.#exited = new Promise((resolve) => {
      this.#child.on('exit', (code, signal) => {
        process.off('exit', this.#kill);
        this.#break(
          new Failure(`The process of ${path} ended with ${signal ?? `status ${code}`}.`),
        );
        resolve();
      });
    });
  }

  frames(): readonly Frame[] {
    return this.#frames;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async call(tool: Tool, args: Json, options: HostCallOptions): Promise<Execution> {
    const { id, signal, guarding, readRequests = [] } = options;
    if (this.failure) return { kind: 'gone', unsent: true, note: this.failure.message };
    const callId = ++this.#lastCallId;
    signal.addEventListener('abort', () => this.#send({ type: 'abort', callId }));
    const orders = guarding && { mode: guarding.mode, readRequests };
    if (orders && this.#watched?.id === id) this.#held.set(callId, this.#watched!.trace);
    this.#held.delete(callId - MOST_WATCHED);
    this.#send({ type: 'call', callId, toolId: tool.id, args, orders });
    return new Promise((resolve) => this.#calls.set(callId, resolve));
  }

  /** Of all that a module's call does, only its held requests are seen. */
  watch(id: string): CallWatch {
    const trace: HeldTrace = { requests: [] };
    const seen = (): Trace => (trace.requests.length > 0 ? { requests: [...trace.requests] } : {});
    this.#watched = { id, trace };
    return {
      isPartial: true,
      trace: seen,
      close: seen,
      ownWorkEnded: async () => {},
      onLate: (listener) => (trace.onLate = () => listener(seen())),
    };
  }

  async settled(): Promise<boolean> {
    return true;
  }

  /** Resolves once the process answers or ends. While a handler is in a loop, it does neither. */
  ping(): Promise<void> {
    const answered = new Promise<void>((resolve) => this.#pings.push(resolve));
    this.#send({ type: 'ping' });
    return Promise.race([answered, this.#exited]);
  }

  async close(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    const timer = setTimeout(this.#kill, EXIT_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  readonly #kill = (): void => void this.#child.kill('SIGKILL');

  #send(message: ToModule): void {
    // If the process has gone, its exit ends the call.
    this.#child.send(message, () => {});
  }

  #receive(message: FromModule, path: string): void {
    if (message.type === 'tools') {
      const tools = message.tools
        .map((tool): Tool => ({ ...tool, frameId: '0', origin: FILE_ORIGIN, source: 'imperative' }))
        .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
      this.#show(this.#frames.map((frame) => ({ ...frame, status: 'ready', tools })));
    } else if (message.type === 'pong') {
      this.#pings.shift()?.();
    } else if (message.type === 'held') {
      const trace = this.#held.get(message.callId);
      if (!trace || trace.requests.length >= LIMITS.traceParts) return;
      trace.requests.push(message.request);
      trace.onLate?.();
    } else if (message.type === 'ended') {
      this.#calls.get(message.callId)?.(message.execution);
      this.#calls.delete(message.callId);
    } else if (message.type === 'refused') {
      this.refusals.push(message.refusal);
    } else if (message.type === 'unusable') {
      const text = `Cannot load ${path}. ${message.message}`;
      if (message.findings?.length) this.#break(new RefusedTool(text, message.findings));
      else this.#break(message.isSetUp ? new InputError(text) : new Failure(text));
    }
  }

  #break(failure: Error): void {
    this.failure ??= failure;
    for (const end of this.#calls.values()) end({ kind: 'gone', note: this.failure.message });
    this.#calls.clear();
    this.#show([]);
  }

  #show(frames: Frame[]): void {
    this.#frames = frames;
    for (const listener of this.#listeners) listener();
  }
}
