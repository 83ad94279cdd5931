import { PendingWork } from '../../core/calls/host/pending-work.ts';
import type { SettleTimes } from '../../core/calls/protocol/messages.ts';
import { clearTimer, idle, nextPaint, now, setTimer } from '../builtins.ts';

/** Timers and busy frames are waited for only this long after the last thing that really happened. */
const HORIZON_MS = 2000;
/** A tool that is registered this often without a call in between is being refreshed in a loop. */
const REFRESHES = 3;
const MAX_NAMES = 50_000;

/** Knows whether more tools may be on their way in this document. */
export class Activity {
  readonly work: PendingWork = new PendingWork({ now, setTimer, clearTimer });
  /** Changes with each call and each new tool. A loop that leads to these is worth following. */
  progress = 0;
  /** When a request that is part of a poll was last answered. */
  polledAt = -Infinity;

  #lastEventAt = now();
  readonly #registrations = new Map<string, number>();
  #resetAt = 0;

  get horizon(): number {
    return this.#lastEventAt + HORIZON_MS;
  }

  /** Something happened that tools may follow: the page loaded, or a request or a call ended. */
  touch(): void {
    this.#lastEventAt = now();
  }

  callStarted(): void {
    this.#registrations.clear();
    this.#advance();
  }

  toolArrived(name: string): void {
    if (this.#registrations.size > MAX_NAMES) this.#registrations.clear();
    this.#registrations.set(name, (this.#registrations.get(name) ?? 0) + 1);
    if (this.isRefreshed(name)) return;
    this.work.version++;
    this.#advance();
  }

  isRefreshed(name: string): boolean {
    return (this.#registrations.get(name) ?? 0) >= REFRESHES;
  }

  /**
   * Waits for a whole round in which nothing starts, ends or arrives: no pending work, a paint
   * (after which frameworks run their effects), an empty task queue, and a fresh reading of the
   * tools by `look`. Gives what the document is still doing if the wait gave up.
   */
  async settle(
    { waitedMs, limitMs }: SettleTimes,
    look: () => Promise<unknown>,
  ): Promise<string[]> {
    const since = now() - waitedMs;
    const limit = since + limitMs;
    for (;;) {
      const { progress } = this;
      let version: number;
      // The end of one piece of work may start the next at once, as a response starts its body.
      do {
        version = this.work.version;
        await this.work.finished(since, limit);
      } while (version !== this.work.version && now() < limit);
      await nextPaint();
      await idle(Math.min(this.horizon, limit) - now());
      await look();
      if (version === this.work.version && now() < limit) return this.work.labels();
      if (now() < limit) continue;
      const arriving = progress === this.progress ? [] : ['it was still registering tools'];
      return [...arriving, ...this.work.labels()];
    }
  }

  #advance(): void {
    this.progress++;
    this.touch();
    // Once is enough for a flood of tools.
    if (this.#lastEventAt - this.#resetAt > 10) this.work.forgetRepeats();
    this.#resetAt = this.#lastEventAt;
  }
}
