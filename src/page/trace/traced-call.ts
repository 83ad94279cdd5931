import { PendingWork } from '../../core/calls/host/pending-work.ts';
import { LIMITS } from '../../core/base/limits.ts';
import type { CallSettings, TracePart } from '../../core/calls/protocol/messages.ts';
import type { PageChange, StorageWrite, TracedRequest } from '../../core/tools/trace.ts';
import { judgeRequest } from '../../core/calls/trace/writes.ts';
import { clearTimer, nextTask, now, quietly, setTimer, stringify } from '../builtins.ts';
import { leavingNow } from '../navigation.ts';

/** Whose work some code is. With no calls, it is the page's own. */
export interface Owner {
  calls: readonly TracedCall[];
  /** False if it may be the work of any of these calls, or of none. */
  sure: boolean;
}

export const PAGE: Owner = { calls: [], sure: true };
/** The page's own work, where the user set it off. */
export const USER: Owner = { calls: [], sure: true };

/** After a call has ended, its timers are waited for only if they are due within this time. */
const TIMERS_MS = { quick: 1000, full: 2000 };
/** A longer timer is a timeout or the expiry of a cache, and not work that the call put off. */
const LONGEST_TIMER_MS = 10_000;

const UNREPORTED_MS = 20;

type Update = (change: Partial<TracedRequest>) => void;

let calls = 0;

/** One call, for as long as the probe follows what it does. Each part goes to the host at once. */
export class TracedCall {
  readonly owner: Owner = { calls: [this], sure: true };
  /** The name of the function that awaits the tool's handler, as it shows in a stack trace. */
  readonly frameName: string = `toolscopeCall${++calls}_`;
  /** The call's own requests and timers that have not ended. */
  readonly work: PendingWork = new PendingWork({ now, setTimer, clearTimer });
  readonly settings: CallSettings & { id: string };
  /** These report what can only be found by looking, such as a changed value in storage. */
  readonly checks = new Map<unknown, () => void>();

  /** The host has stopped waiting for it. */
  readonly cancelled = new AbortController();

  endedAt = Infinity;
  /** It has left a poll running, so what the page does from now on is no longer its news. */
  isPolling = false;

  readonly #send: (part: TracePart) => void;
  readonly #counts = new Map<string, number>();
  readonly #seen = new Set<string>();
  /** The first of each kind of request that was sent after the call had ended. */
  readonly #late = new Map<string, { times: number; update: Update }>();
  #requests = 0;
  #timers = 0;
  #page?: string;
  #isDone = false;

  constructor(settings: TracedCall['settings'], send: (part: TracePart) => void) {
    this.settings = settings;
    this.#send = send;
  }

  get isRunning(): boolean {
    return this.endedAt === Infinity;
  }

  /** Awaits the handler's promise in a function that has this call's name. */
  named(result: Promise<unknown>): Promise<unknown> {
    const { frameName } = this;
    return { [frameName]: async (): Promise<unknown> => await result }[frameName]!();
  }

  /** Adds a part unless its group is full. A part with a `key` is added only once. */
  add(part: TracePart, group: string = part.kind, key?: string): boolean {
    if (key !== undefined && this.#seen.has(key)) return false;
    const count = (this.#counts.get(group) ?? 0) + 1;
    this.#counts.set(group, count);
    if (count > LIMITS.traceParts) {
      if (count === LIMITS.traceParts + 1 && part.kind !== 'change') this.#send({ kind: 'full' });
      return false;
    }
    if (key !== undefined) this.#seen.add(key);
    this.#send(part);
    return true;
  }

  /** Replaces what the host has of the page's changes. */
  setPage(page: PageChange | undefined): void {
    const text = stringify(page);
    if (text !== this.#page) this.#send({ kind: 'page', page });
    this.#page = text;
  }

  addStorage(write: StorageWrite): void {
    this.add({ kind: 'storage', write }, 'storage', JSON.stringify(write));
  }

  /** Gives the function that updates the request, as when its answer comes. A poll's share one entry. */
  addRequest(request: TracedRequest, leavesPage?: boolean): Update {
    if (this.isRunning || judgeRequest(request)) return this.#addRequest(request, leavesPage);
    // A poll's cursor or timestamp differs each time.
    const { method, url, requestBody } = request;
    const key = `${method} ${url} ${requestBody}`.replace(/([=:]"?)\d[\w.:%-]*/g, '$1');
    const first = this.#late.get(key);
    if (!first) {
      const update = this.#addRequest(request, leavesPage);
      if (this.#late.size < LIMITS.traceParts) this.#late.set(key, { times: 1, update });
      return update;
    }
    this.isPolling = true;
    first.update({ polls: ++first.times });
    return () => {};
  }

  #addRequest(request: TracedRequest, leavesPage?: boolean): Update {
    const part = { kind: 'request' as const, index: this.#requests++, request, leavesPage };
    let isKept: boolean | undefined;
    const report = (): void => {
      clearTimer(timer);
      this.checks.delete(part);
      // Writes are counted apart, so that a flood of reads cannot hide one.
      if (isKept === undefined) isKept = this.add(part, judgeRequest(request) ?? 'request');
      else if (isKept) this.#send(part);
    };
    // Nobody watches a quick trace, so a GET that is answered soon takes one message and not two.
    const canWait = this.settings.trace === 'quick' && request.pending && request.method === 'GET';
    const timer = canWait ? setTimer(report, UNREPORTED_MS) : undefined;
    if (canWait) this.checks.set(part, report);
    else report();
    return (change) => {
      part.request = { ...part.request, ...change };
      report();
    };
  }

  /** Gives the function to call when the timer has fired or been cleared. */
  addTimer(delay: number): (() => void) | undefined {
    if (delay > LONGEST_TIMER_MS) return undefined;
    const due = now() + delay;
    const waitMs = TIMERS_MS[this.settings.trace ?? 'quick'];
    const end = this.work.begin({ counts: () => due < this.endedAt + waitMs });
    this.#timers++;
    return () => {
      end();
      if (--this.#timers === 0 && this.#isDone) this.#send({ kind: 'done', hasTimers: false });
    };
  }

  /** The call has ended. Resolves once the work that it left running has ended too. */
  async finish(): Promise<void> {
    const since = (this.endedAt = now());
    await this.work.drained(since, since + LIMITS.pendingMs, nextTask);
    this.check();
    await leavingNow();
    this.#isDone = true;
    this.#send({ kind: 'done', hasTimers: this.#timers > 0 });
  }

  check(): void {
    for (const check of this.checks.values()) quietly(check);
  }
}
