import type { AskAboutWrite } from '../../tools/guarding.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import type { PageTrace } from './page-trace.ts';

export interface GuardedCall {
  id: string;
  toolId: string;
  trace: PageTrace;
  ask?: AskAboutWrite;
  /** When it last handed work to a worker or a frame. */
  delegatedAt?: number;
}

/** Past this many, the oldest call is forgotten, so that a long session takes bounded memory. */
const MOST_CALLS = 500;
/** A worker's write is put down to a call that gave it work at most this long ago. */
const BLAME_MS = 30_000;
/** Two tools that gave work to a worker this close together cannot be told apart. */
const TOGETHER_MS = 25;

/** The guarded calls of a tab that may yet be blamed for a held write. */
export class GuardedCalls {
  readonly #byId = new Map<string, GuardedCall>();
  readonly #latestByTool = new Map<string, GuardedCall>();
  readonly #open = new Map<PageTrace, GuardedCall>();
  #latest?: GuardedCall;
  /** The latest call that delegated, and the latest one of another tool. */
  #delegators: GuardedCall[] = [];

  get hasAny(): boolean {
    return this.#latest !== undefined;
  }

  get isAnyOpen(): boolean {
    return this.#open.size > 0;
  }

  get openTraces(): Iterable<PageTrace> {
    return this.#open.keys();
  }

  add(call: GuardedCall): void {
    const earlier = this.#latestByTool.get(call.toolId);
    if (earlier && !earlier.trace.isOpen && !earlier.trace.hasTimers) this.#byId.delete(earlier.id);
    if (this.#byId.size >= MOST_CALLS) this.#byId.delete(this.#byId.keys().next().value!);
    if (this.#latestByTool.size >= MOST_CALLS) this.#latestByTool.clear();
    this.#byId.set(call.id, call);
    this.#latestByTool.set(call.toolId, (this.#latest = call));
    if (call.trace.isOpen) this.#open.set(call.trace, call);
  }

  /** Gives whether the trace was that of a guarded call. */
  ended(trace: PageTrace): boolean {
    return this.#open.delete(trace);
  }

  find(id: string | undefined): GuardedCall | undefined {
    return this.#byId.get(id ?? '');
  }

  delegated(id: string): void {
    const call = this.find(id);
    if (!call) return;
    call.delegatedAt = performance.now();
    const other = this.#delegators.find(({ toolId }) => toolId !== call.toolId);
    this.#delegators = other ? [call, other] : [call];
  }

  /** How much of this time is left, counted from the last time that a call delegated. */
  msLeftOf(ms: number): number {
    const { delegatedAt = -Infinity } = this.#delegators[0] ?? {};
    return Math.max(0, delegatedAt + ms - performance.now());
  }

  /** The call in whose trace a held request belongs, and the request with how sure that is. */
  blame(
    request: TracedRequest,
    id: string | undefined,
    isRehearsed: boolean,
  ): { call: GuardedCall; request: TracedRequest } | undefined {
    const named = this.find(id);
    if (named) return { call: named, request };
    const [last, before] = this.#delegators;
    if (id === undefined && !request.background && this.msLeftOf(BLAME_MS) > 0) {
      const unsure = last!.delegatedAt! - (before?.delegatedAt ?? -Infinity) < TOGETHER_MS;
      return { call: last!, request: { ...request, unsure: unsure || undefined } };
    }
    const [open] = id === undefined && !request.background ? this.#open.values() : [];
    const call = open ?? this.#latest;
    // What a rehearsed page sends later, such as an autosave, is what the tool would have sent.
    const background = (!open && !isRehearsed) || undefined;
    const unsure = !(open && isRehearsed) || undefined;
    return call && { call, request: { ...request, unsure, background } };
  }
}
