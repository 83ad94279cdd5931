import { LIMITS } from '../../base/limits.ts';
import { withoutQuery } from '../../base/sites.ts';
import { clip } from '../../base/text.ts';
import { PollDetector, type PageRequest } from './polling.ts';

/** A page may replace its own timers, so the probe brings the ones that it found. */
export interface Clock {
  now(): number;
  setTimer(callback: () => void, ms: number): unknown;
  clearTimer(timer: never): void;
}

export interface Work {
  /** How a gap names it. Work without a label is only a guess, and causes no gap. */
  label?: string;
  /** How long to wait for it, in all. */
  patienceMs?: number;
  /** For work that may stop being worth the wait. */
  counts?: () => boolean;
}

interface Entry extends Work {
  startedAt: number;
  /** Set by the first wait that meets it, so that later waits do not pay for it again. */
  deadline?: number;
  onEnd?: (() => void)[];
}

const MAX_LABELS = 5;

/**
 * Everything in one document after which more tools may come. The probe keeps one for what it
 * sees from inside, and the host one for the requests that the browser reports.
 */
export class PendingWork {
  /** Changes whenever work that counts starts or ends. */
  version = 0;
  /** Called when work ends that a wait had given up on. */
  onLateEnd: () => void = () => {};

  readonly #clock: Clock;
  readonly #entries = new Set<Entry>();
  readonly #polls = new PollDetector();
  /** The open requests, by their key, to be let go once one of them turns out to be a poll. */
  readonly #open = new Map<string, Set<() => void>>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  /** Gives the function that ends the work. */
  begin(work: Work): () => void {
    const entry: Entry = { ...work, startedAt: this.#clock.now() };
    const note = (): void => {
      if (entry.counts?.() ?? true) this.version++;
    };
    this.#entries.add(entry);
    note();
    return () => {
      if (!this.#entries.delete(entry)) return;
      note();
      entry.onEnd?.forEach((wake) => wake());
      if (entry.label && entry.deadline !== undefined && !entry.onEnd?.length) this.onLateEnd();
    };
  }

  /** A request counts until it is answered, unless it is part of a poll. */
  beginRequest(request: PageRequest): { polls: boolean; end: () => void } {
    const { polls, key, end } = this.#polls.start(request, this.#clock.now());
    if (polls) {
      this.#open.get(key)?.forEach((letGo) => letGo());
      return { polls, end: () => end(this.#clock.now()) };
    }
    const done = this.begin({ label: requestLabel(request.url) });
    const alike = this.#open.get(key) ?? new Set();
    this.#open.set(key, alike.add(done));
    return {
      polls,
      end: () => {
        end(this.#clock.now());
        if (alike.delete(done) && alike.size === 0) this.#open.delete(key);
        done();
      },
    };
  }

  forgetRepeats(): void {
    this.#polls.reset();
  }

  /** Waits until all work has ended or outlasted its patience, for a wait from `since` to `limit`. */
  async finished(since: number, limit: number): Promise<void> {
    const patienceMs = Math.min(LIMITS.pendingMs, (limit - since) / 2);
    // A set's iterator also visits what is added meanwhile.
    for (const entry of this.#entries) {
      if (entry.counts?.() === false) continue;
      entry.deadline ??= Math.max(entry.startedAt, since) + (entry.patienceMs ?? patienceMs);
      const left = Math.min(entry.deadline, limit) - this.#clock.now();
      if (left > 0) await this.#ended(entry, left);
    }
  }

  /** As `finished`, again and again, since what follows a request or a timer may start another. */
  async drained(since: number, limit: number, nextTask: () => Promise<void>): Promise<void> {
    let version: number;
    do {
      version = this.version;
      await this.finished(since, limit);
      await nextTask();
    } while (version !== this.version && this.#clock.now() < limit);
  }

  /** What is still under way, for a gap. */
  labels(): string[] {
    const labels = new Set([...this.#entries].flatMap(({ label }) => label ?? []));
    return [...labels].slice(0, MAX_LABELS);
  }

  #ended(entry: Entry, withinMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = this.#clock.setTimer(() => {
        entry.onEnd = entry.onEnd!.filter((each) => each !== wake);
        resolve();
      }, withinMs);
      const wake = (): void => {
        this.#clock.clearTimer(timer as never);
        resolve();
      };
      (entry.onEnd ??= []).push(wake);
    });
  }
}

export function requestLabel(url: string): string {
  return `a request for ${clip(withoutQuery(url), 200)} had not finished`;
}
