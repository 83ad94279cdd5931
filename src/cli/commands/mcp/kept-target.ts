import { setImmediate } from 'node:timers/promises';
import type { Pipeline } from '../../../core/calls/pipeline.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import type { Frame } from '../../../core/tools/host.ts';
import { until } from '../../../core/tools/until.ts';
import { Failure } from '../../../node/failure.ts';
import type { Session } from '../../../node/session.ts';
import { isOutage, isStuck, lossOf, type Loss } from './health.ts';
import { Place } from './place.ts';

const NO_FRAMES: readonly Frame[] = [];
/** How long a request waits for a server that is away, and then for a load that is under way. */
const PATIENCE_MS = { outage: 2000, load: 25_000 };
const RETRY_MS = { first: 250, longest: 3000 };
/** A target that goes on crashing by itself is then left until the next call. */
const REOPENINGS = 3;

export interface KeepOptions {
  spec: string;
  /** Where a page begins. A module has no address. */
  url?: string;
  /** Opens the target, with a page's tab still blank, and closes it when `work` ends. */
  withSession: (work: (session: Session) => Promise<void>) => Promise<void>;
  load: (session: Session, url: string, signal: AbortSignal) => Promise<void>;
  timeoutMs: number;
  /** Outlives every failure, and opens the target again. */
  reopens?: boolean;
  /** Somebody can see the tab, so its silence may be a dialog or a breakpoint. */
  isWatched?: boolean;
  /** The target is being served, for the first time or after a warning. */
  onOpen: (session: Session) => void;
  warn: (message: string) => void;
}

export interface OpenTarget {
  session: Session;
  pipeline: Pipeline;
}

type State =
  | { phase: 'open' }
  /** It is being opened or loaded, it waits for its server, or it waits for the next call. */
  | { phase: 'loading' | 'outage' | 'down'; problem: string };

/** The session behind the target, for as long as it lives. */
interface Served extends OpenTarget {
  /** `lent`: a check loads and restarts it by itself. `stuck`: it has stopped answering for good. */
  use: 'serving' | 'lent' | 'stuck';
  /** Is finding out whether it is stuck. */
  checkup?: Promise<void>;
  unsubscribe: () => void;
}

/** The target behind the bridge. It may be late, lose its server or crash while a client stays. */
export class KeptTarget {
  readonly #options: KeepOptions;
  readonly #listeners = new Set<() => void>();
  readonly #stopper = new AbortController();
  readonly #place?: Place;
  #state: State;
  #served?: Served;
  #hasOpened = false;
  #reopenings = 0;
  #warned?: string;
  #news?: string;
  #lastLoss?: string;

  constructor(options: KeepOptions) {
    this.#options = options;
    this.#place = options.url === undefined ? undefined : new Place(options.url);
    this.#state = this.#loading();
  }

  /** Absent while there is nothing to serve. `problem` then says why. */
  get open(): OpenTarget | undefined {
    return this.#state.phase === 'open' ? this.#served : undefined;
  }

  get problem(): string | undefined {
    const state = this.#state;
    return state.phase === 'open' ? this.#place?.failureOf(this.frames()[0]) : state.problem;
  }

  /** The page that is being loaded, or else the last trusted one that was shown. */
  get address(): string | undefined {
    return this.#place?.address;
  }

  /** Why the target had to be opened again, until the next load that is asked for. */
  get lastLoss(): string | undefined {
    return this.#lastLoss;
  }

  frames(): readonly Frame[] {
    return this.open?.pipeline.host.frames() ?? NO_FRAMES;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Waits until no more tools are on their way, however long a load takes. */
  async settled(): Promise<void> {
    await this.#until(() => this.#state.phase !== 'loading' && this.#served?.use !== 'lent');
    await this.open?.pipeline.host.settled();
  }

  /** That the target was lost, and its state with it. It is given once. */
  takeNews(): string | undefined {
    const news = this.#news;
    this.#news = undefined;
    return news;
  }

  /** Waits for the target to be open, but not for so long that a client would give up. */
  async ready(signal: AbortSignal): Promise<void> {
    await this.#served?.checkup;
    const state = this.#state;
    if (state.phase === 'open') return;
    if (state.phase === 'outage') this.#set({ ...state, phase: 'loading' });
    const isIn = (...phases: State['phase'][]): boolean => phases.includes(this.#state.phase);
    await this.#until(() => isIn('open', 'down'), PATIENCE_MS.outage, signal);
    await this.#until(() => !isIn('loading'), PATIENCE_MS.load, signal);
  }

  /** As `ready`, and a target that is down gets another try. */
  async revive(signal: AbortSignal): Promise<void> {
    this.#reopenings = 0;
    if (this.#state.phase === 'down' && this.#options.reopens) this.#set(this.#loading());
    await this.ready(signal);
  }

  /** Loads a page, by default the present one, or a module anew. `problem` tells of a failure. */
  async load(url: string | undefined, signal: AbortSignal): Promise<void> {
    this.#lastLoss = undefined;
    // A tab that is stuck cannot be left.
    if (this.#place && this.open) await this.#checkUp(this.open.session);
    this.#place?.ask(url);
    this.#set(this.#loading());
    await this.revive(signal);
  }

  /** Lets `work` load and restart the session by itself. */
  async lend<T>(session: Session, work: () => Promise<T>): Promise<T> {
    if (this.#served?.use === 'serving') this.#served.use = 'lent';
    try {
      return await work();
    } finally {
      if (this.#served?.session === session) await this.#serve(session);
      this.#notify();
    }
  }

  /** A call that got no answer may be in a loop, which would hold up every later call. */
  noteCall(session: Session, { outcome, sent, durationMs }: CallRecord): void {
    if (outcome === 'timeout') void this.#checkUp(session);
    if (outcome !== 'cancelled' || !sent) return;
    // A client gives up at about the same time as we do. The call still gets the rest of its time.
    const rest = Math.max(this.#options.timeoutMs - durationMs, 0);
    setTimeout(() => void this.#checkUp(session), rest).unref();
  }

  /** Keeps the target open until `stop()`. Rejects if it is lost for good. */
  async keep(): Promise<void> {
    while (!this.#stopper.signal.aborted) {
      try {
        await this.#options.withSession((session) => this.#keepSession(session));
      } catch (error) {
        if (error !== this.#stopper.signal.reason) await this.#recoverFrom(error);
      }
    }
  }

  /** `reason` is what a `withSession` that is cut short rejects with. */
  stop(reason?: unknown): void {
    this.#stopper.abort(reason);
  }

  async #recoverFrom(error: unknown): Promise<void> {
    // A setup that logs in needs the server before the page does.
    if (this.#place && isOutage(error)) return this.#sitOut(error, RETRY_MS.longest);
    const problem = messageOf(error);
    if (!this.#options.reopens || (error instanceof InputError && !this.#hasOpened)) {
      this.#set({ phase: 'down', problem });
      throw error;
    }
    this.#warn(problem);
    this.#set({ phase: 'down', problem: `${problem}\nThe next call opens it again.` });
    await this.#until(() => this.#state.phase !== 'down');
  }

  /** Resolves if the target is to be opened again at once. */
  async #keepSession(session: Session): Promise<void> {
    const place = this.#place;
    place?.ask();
    try {
      await this.#serve(session);
      if (!place) this.#opened(session);
      while (!this.#stopper.signal.aborted) {
        const loss = this.#lossOf(session);
        if (loss) return await this.#giveUp(loss);
        if (this.#state.phase === 'open') await this.#until(() => this.#state.phase !== 'open');
        else if (place) await this.#loadPage(session, place);
        else return;
      }
    } finally {
      this.#served?.unsubscribe();
      this.#served = undefined;
    }
  }

  /** Follows the session's present host. */
  async #serve(session: Session): Promise<void> {
    const pipeline = await session.pipeline({ timeoutMs: () => this.#options.timeoutMs });
    this.#served?.unsubscribe();
    const unsubscribe = pipeline.host.subscribe(() => this.#notify());
    this.#served = { session, pipeline, unsubscribe, use: 'serving' };
  }

  #opened(session: Session): void {
    const isNews = !this.#hasOpened || this.#warned !== undefined;
    this.#hasOpened = true;
    this.#set({ phase: 'open' });
    if (!isNews || this.problem !== undefined) return;
    this.#warned = undefined;
    this.#options.onOpen(session);
  }

  async #loadPage(session: Session, place: Place): Promise<void> {
    const { signal } = this.#stopper;
    const attempt = place.attempt();
    try {
      await this.#options.load(session, attempt.url, signal);
      if (attempt.succeed()) this.#opened(session);
    } catch (error) {
      if (signal.aborted || this.#lossOf(session)) return;
      if (isOutage(error)) {
        if (!attempt.isCurrent()) return;
        return this.#sitOut(error, RETRY_MS.first * 2 ** (attempt.number - 1));
      }
      if (!this.#options.reopens) throw error;
      this.#warn(messageOf(error));
      if (attempt.fail(messageOf(error), session.host.frames()[0])) this.#opened(session);
    }
  }

  /** A request cuts the pause short. */
  async #sitOut(error: unknown, pauseMs: number): Promise<void> {
    const problem = `${messageOf(error)} Toolscope keeps trying.`;
    this.#warn(problem);
    this.#set({ phase: 'outage', problem });
    await this.#until(() => this.#state.phase !== 'outage', Math.min(pauseMs, RETRY_MS.longest));
    this.#set({ phase: 'loading', problem });
  }

  async #giveUp({ cause, wasClosed }: Loss): Promise<void> {
    const { reopens } = this.#options;
    // The calls that it cut short get their answers first.
    await setImmediate();
    if (!reopens) throw new Failure(`${cause} There is nothing left to serve.`);
    this.#lastLoss = cause;
    this.#news = `${cause} Toolscope opens it again, without its earlier state.`;
    if (wasClosed || ++this.#reopenings > REOPENINGS) throw new Failure(cause);
    this.#warn(this.#news);
    this.#set(this.#loading());
  }

  #lossOf(session: Session): Loss | undefined {
    const cause = `${this.#options.spec} has stopped answering. It may be stuck in a loop.`;
    return this.#served?.use === 'stuck' ? { cause } : lossOf(session);
  }

  #checkUp(session: Session): Promise<void> {
    if (this.#options.isWatched || this.open?.session !== session) return Promise.resolve();
    const served = this.#served!;
    return (served.checkup ??= isStuck(session).then((stuck) => {
      served.checkup = undefined;
      if (stuck && served.use === 'serving') served.use = 'stuck';
      this.#notify();
    }));
  }

  #loading(): State {
    return { phase: 'loading', problem: `${this.address ?? this.#options.spec} is still loading.` };
  }

  #warn(message: string): void {
    if (message !== this.#warned) this.#options.warn(message);
    this.#warned = message;
  }

  #set(state: State): void {
    this.#state = state;
    this.#notify();
  }

  /** Takes a target that was lost, or whose server has gone, out of service before anyone hears. */
  #notify(): void {
    const session = this.#served?.use === 'lent' ? undefined : this.open?.session;
    const loss = session && this.#lossOf(session);
    if (loss) this.#state = { phase: 'loading', problem: loss.cause };
    else if (session && this.#place?.follow(session)) this.#state = this.#loading();
    for (const listener of this.#listeners) listener();
  }

  async #until(isDone: () => boolean, limitMs?: number, signal?: AbortSignal): Promise<void> {
    const limit = new AbortController();
    const timer = limitMs === undefined ? undefined : setTimeout(() => limit.abort(), limitMs);
    const ends = [this.#stopper.signal, limit.signal, ...(signal ? [signal] : [])];
    await until(this, isDone, AbortSignal.any(ends));
    clearTimeout(timer);
  }
}
