import { outcomeOfHeld, type Orders, type Outgoing } from '../guard/outgoing.ts';
import { LIMITS } from '../../base/limits.ts';
import { pause } from '../../base/pause.ts';
import type { GuardMessage } from '../protocol/messages.ts';
import { REFUSED, type Guarding, type HostGuard } from '../../tools/guarding.ts';
import type { Answered, TracedRequest } from '../../tools/trace.ts';
import { abortAfter } from '../../tools/until.ts';
import { judgeStorage } from '../trace/writes.ts';
import { GuardedCalls, type GuardedCall } from './guarded-calls.ts';
import type { PageTrace } from './page-trace.ts';
import type { ProbeLink } from './probe-link.ts';

/** Holds the writes that the probe cannot see, such as a worker's. Each browser has its own means. */
export interface NetworkGuard {
  /** Resolves once a write that the probe has not marked cannot leave. */
  raise(orders: Orders): Promise<void>;
  lower(): Promise<void>;
  whyNoRehearsal?(): Promise<string | undefined>;
  hasMocks?(): boolean;
}

export interface GuardOptions extends Pick<Orders, 'keepsStorage'> {
  network?: (guard: TabGuard) => NetworkGuard;
  /** Somebody may use the page, so the guard is up for no longer than it must be. */
  attended?: boolean;
}

/** A framework may act on a call's change a little after the call. */
const LINGER_MS = 1000;
/** How long a run waits for a worker that a guarded call gave work to, and how long it stays guarded. */
const WORKER_MS = { waited: 3000, guarded: 30_000 };

/** Raises and lowers the guard of one tab, in its documents and in the network. */
export class TabGuard implements HostGuard {
  isRehearsed = false;
  /** A guarded call has changed stored data, which the next page that loads might send. */
  isTainted = false;

  readonly #options: GuardOptions;
  readonly #links: () => ProbeLink[];
  readonly #calls = new GuardedCalls();
  readonly #released = new Map<string, (answer: Answered) => void>();
  readonly #listeners = new Set<(request: Outgoing, isCalls: boolean) => void>();
  #network?: NetworkGuard;
  /** Set while the network's guard is up, or on its way up. */
  #orders?: Orders;
  /** The documents also hold the writes that no call is known to have made. */
  #isHolding = false;
  /** Raising and lowering take turns. */
  #changing: Promise<void> = Promise.resolve();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(links: () => ProbeLink[], options: GuardOptions) {
    this.#links = links;
    this.#options = options;
  }

  async whyNoRehearsal(): Promise<string | undefined> {
    const network = this.#networkGuard;
    return network?.whyNoRehearsal ? network.whyNoRehearsal() : 'it needs a page of its own';
  }

  onHeld(listener: (request: Outgoing, isCalls: boolean) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Has each document close the ways out that the network's guard cannot. Gives why one could not. */
  async seal(): Promise<string | undefined> {
    const limit = abortAfter(LIMITS.pendingMs);
    const answers = await Promise.all(
      this.#links().map((link) => link.ask({ type: 'seal' }, limit)),
    );
    return answers
      .map((answer) => (answer ? answer.obstacle : 'its page did not answer'))
      .find(Boolean);
  }

  /** Makes the tab ready for a guarded call, and gives its orders. It rejects if it cannot. */
  async admit(
    call: GuardedCall,
    guarding: Guarding,
    readRequests: readonly string[],
  ): Promise<Orders> {
    const { mode, answer, holdsRepeats, ask } = guarding;
    const { keepsStorage } = this.#options;
    const hasMocks = answer === undefined && this.#networkGuard?.hasMocks?.();
    const orders = {
      mode,
      answer,
      holdsRepeats,
      readRequests,
      asks: ask && true,
      keepsStorage,
      hasMocks,
    };
    this.isRehearsed ||= mode === 'rehearse';
    clearTimeout(this.#timer);
    this.#calls.add(call);
    // A read in a rehearsed page may make new GETs, but the rest of that page may not.
    // A failure is for the call's own requests, and not for the page's.
    const standing = { ...orders, holdsRepeats: undefined };
    await this.#raise(this.isRehearsed && mode !== 'rehearse' ? this.#orders! : standing);
    return orders;
  }

  /** A guarded call's trace has ended. */
  ended(trace: PageTrace): void {
    if (!this.#calls.ended(trace)) return;
    this.#noteTaint(trace);
    if (!this.#options.attended || this.#calls.isAnyOpen) return;
    this.#standDownIn(Math.max(LINGER_MS, this.#calls.msLeftOf(WORKER_MS.waited)));
  }

  async finish(signal?: AbortSignal): Promise<void> {
    if (!this.#calls.hasAny) return;
    const limit = abortAfter(LIMITS.pendingMs + LINGER_MS, signal);
    await Promise.all(this.#links().map((link) => link.ask({ type: 'late-work' }, limit)));
    await this.#waitForWorkers(signal);
    // A write that was held just now has yet to reach its call's record.
    await pause(0);
    if (this.#options.attended) await this.#standDown();
  }

  /** Makes the tab ready for a call whose requests all leave. Gives a promise only if that takes time. */
  admitUnguarded(signal: AbortSignal): Promise<void> | undefined {
    const announce = (): void => {
      if (this.#calls.hasAny)
        for (const link of this.#links()) link.send({ type: 'unguarded-call' });
    };
    return this.lift(signal)?.then(announce) ?? void announce();
  }

  /** Lets the page write again, as for the user's own call. A guarded call's timers stay held. */
  lift(signal?: AbortSignal): Promise<void> | undefined {
    if (!this.#orders || this.isRehearsed) return undefined;
    return this.#waitForWorkers(signal).then(async () => {
      this.isTainted = false;
      if (!this.#calls.isAnyOpen) await this.#lower();
    });
  }

  /** Before Toolscope loads a page in the tab. */
  async beforeLoad(signal?: AbortSignal): Promise<void> {
    if (!this.isTainted) await this.lift(signal);
  }

  /** The user has acted or set out for another page. Unless a worker is at work, they come first. */
  makeWay(): void {
    if (this.#options.attended && this.#calls.msLeftOf(WORKER_MS.waited) === 0) this.loaded();
  }

  /** The top frame has a new document, whose first requests are the page's own. */
  loaded(): void {
    for (const trace of this.#calls.openTraces) this.#noteTaint(trace);
    if (!this.isRehearsed && (this.#options.attended || !this.isTainted)) void this.#lower();
  }

  /** The tab has closed, and its storage and workers have been cleared. */
  drop(): Promise<void> {
    return this.#lower();
  }

  /** The tab has closed. Its last requests, and those of a worker that outlives it, are still held. */
  closed(): void {
    // Where somebody is at work, another tab of the site may be loading, and must not find it up.
    const least = this.#options.attended ? 0 : LINGER_MS;
    this.#later(Math.max(least, this.#calls.msLeftOf(WORKER_MS.waited)), () => this.#lower());
  }

  connected(link: ProbeLink): void {
    const orders = this.#orders;
    const isSuspect = this.isRehearsed || this.isTainted;
    if (orders && this.#isHolding) void link.ask({ type: 'guard', orders, isSuspect });
    else if (orders) link.send({ type: 'stand-down', marks: true });
  }

  /** The network's guard has held a request. Gives whether a call is blamed for it. */
  heldInNetwork(request: TracedRequest, whole?: Outgoing): boolean {
    if (whole) this.#listeners.forEach((listener) => listener(whole, this.#calls.isAnyOpen));
    const blame = this.#calls.blame(request, undefined, this.isRehearsed);
    blame?.call.trace.addHeld(blame.request);
    return blame !== undefined && !blame.request.background;
  }

  receive(message: GuardMessage, link: ProbeLink): void {
    switch (message.type) {
      case 'held':
        return void this.#onHeld(message, link);
      case 'released':
        return this.#released.get(`${link.id}${message.question}`)?.(message.answer);
      case 'delegated':
        return this.#calls.delegated(message.call);
      case 'user-acted':
        // The user's own click may go through a worker, whose requests no probe can mark.
        return this.makeWay();
    }
  }

  async #onHeld(message: Extract<GuardMessage, { type: 'held' }>, link: ProbeLink): Promise<void> {
    const { question, write, whole } = message;
    if (whole) this.#listeners.forEach((listener) => listener(whole, Boolean(message.call)));
    if (write) this.#calls.find(message.call)?.trace.addHeld(write);
    const blame =
      message.request && this.#calls.blame(message.request, message.call, this.isRehearsed);
    const show = blame?.call.trace.addHeld(blame.request);
    if (question === undefined) return;

    const gone = new AbortController();
    void link.closed.then(() => gone.abort());
    const ask = blame?.call.ask;
    const chosen = (await ask?.(blame!.request, gone.signal).catch(() => REFUSED)) ?? REFUSED;
    const knownRead = chosen === 'send-as-read' || undefined;
    const release = chosen === 'send-as-read' ? 'send' : chosen;
    link.send({ type: 'release', question, release });
    if (!blame || !show) return;
    const request = { ...blame.request, pending: undefined };
    if (release !== 'send') return show({ ...request, ...outcomeOfHeld(request, release) });
    const sent = { ...request, knownRead, held: undefined, operation: undefined };
    const key = `${link.id}${question}`;
    show(sent);
    this.#released.set(key, (answer) => {
      this.#released.delete(key);
      show({ ...sent, ...answer, failure: answer.status ? undefined : 'failed' });
    });
  }

  #noteTaint(trace: PageTrace): void {
    const { storage = [] } = trace.trace();
    this.isTainted ||= storage.some((write) => !write.held && judgeStorage(write));
  }

  get #networkGuard(): NetworkGuard | undefined {
    return (this.#network ??= this.#options.network?.(this));
  }

  #raise(orders: Orders): Promise<unknown> {
    const isUp = this.#isHolding && JSON.stringify(orders) === JSON.stringify(this.#orders);
    if (isUp) return this.#changing;
    [this.#orders, this.#isHolding] = [orders, true];
    return this.#change(async () => {
      // The documents come first, since the network lets through only what they mark.
      const limit = abortAfter(2 * LINGER_MS);
      await Promise.all(this.#links().map((link) => link.ask({ type: 'guard', orders }, limit)));
      await this.#networkGuard?.raise(orders).catch((error: unknown) => {
        this.#isHolding = false;
        throw error;
      });
    });
  }

  async #standDown(): Promise<void> {
    if (this.isRehearsed || this.#calls.isAnyOpen || !this.#orders) return;
    const left = this.#calls.msLeftOf(WORKER_MS.guarded);
    if (left === 0) return this.#lower();
    this.#isHolding = false;
    for (const link of this.#links()) link.send({ type: 'stand-down', marks: true });
    this.#standDownIn(left + 1);
  }

  async #lower(): Promise<void> {
    if (!this.#orders) return;
    [this.#orders, this.#isHolding] = [undefined, false];
    await this.#change(async () => {
      await this.#network?.lower().catch(() => {});
      for (const link of this.#links()) link.send({ type: 'stand-down', marks: false });
    });
  }

  #change(work: () => Promise<void>): Promise<void> {
    return (this.#changing = this.#changing.catch(() => {}).then(work));
  }

  #standDownIn(ms: number): void {
    this.#later(ms, () => this.#standDown());
  }

  #later(ms: number, work: () => Promise<void>): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(work, ms);
    // It must not keep a command from ending.
    (this.#timer as { unref?: () => void }).unref?.();
  }

  async #waitForWorkers(signal?: AbortSignal): Promise<void> {
    const left = this.#calls.msLeftOf(WORKER_MS.waited);
    if (left > 0) await pause(left, signal);
  }
}
