import { PendingWork } from '../../core/calls/host/pending-work.ts';
import { LIMITS } from '../../core/base/limits.ts';
import { clearTimer, nextTask, now, setTimer } from '../builtins.ts';
import { USER_MS } from '../trace/attribution.ts';

const FIRST_TICK_MS = 1100;
/** The browser has passed a cancel on to the tool's handler by then. */
const CANCEL_MS = 150;

/** What the guard waits for in a document, before a run of guarded calls and after it. */
export class Waits {
  readonly #firstTicks = new PendingWork({ now, setTimer, clearTimer });
  readonly #lateWork = new PendingWork({ now, setTimer, clearTimer });
  #awaitedAt = 0;

  /** The guard knows a poll only once it has seen one of its requests. Gives the way to end the wait. */
  beginFirstTick(): () => void {
    return this.#firstTicks.begin({ patienceMs: FIRST_TICK_MS });
  }

  /** Counts a timer or a request as work that a guarded call put off, or may have. */
  beginLateWork(isSure: boolean): () => void {
    const startedAt = now();
    // A loop of the page's own would never end, so of doubtful work only what is pending counts.
    const counts = (): boolean => isSure || startedAt <= this.#awaitedAt;
    return this.#lateWork.begin({ counts, patienceMs: LIMITS.pendingMs });
  }

  /** Resolves once the page's polls are known, and the user's last click has had its effect. */
  async calm(userActedAt: number): Promise<void> {
    if (!this.#firstTicks.isEmpty) {
      await this.#firstTicks.finished(now(), now() + FIRST_TICK_MS);
      await nextTask();
    }
    const left = userActedAt + USER_MS - now();
    if (left > 0) await new Promise((resolve) => setTimer(resolve, left));
  }

  /** Leaves a request hanging until its call is cancelled. It then succeeds, to show what the tool does next. */
  hang(cancelled: AbortSignal): Promise<number> {
    return new Promise((resolve) => {
      const release = (): void => {
        setTimer(() => resolve(200), CANCEL_MS);
        setTimer(this.beginLateWork(true), 2 * CANCEL_MS);
      };
      if (!cancelled.aborted) cancelled.addEventListener('abort', release);
    });
  }

  async lateWorkEnded(): Promise<void> {
    const since = (this.#awaitedAt = now());
    await this.#lateWork.drained(since, since + LIMITS.pendingMs, nextTask);
  }
}
