import { apply, clearTimer, nextPaint, setTimer } from './builtins.ts';
import { intercept } from './intercept.ts';

const SHORT_TIMER_MS = 1000;
const LONGEST_WAIT_MS = 2000;
/** A timer set by a timer set by a timer is taken for a loop. */
const LONGEST_CHAIN = 3;

/**
 * Watches the short timers, and optionally the requests, that the page starts from now on. Pages
 * often register tools from these a moment after a call or a load, and this is how a host waits
 * for that without sleeping. The function that it gives waits for them, and ends the watch.
 */
export function watchFollowUp({ requests }: { requests: boolean }): () => Promise<void> {
  const pending = new Set<unknown>();
  let watching = true;
  let chain = 0;
  let onIdle = (): void => {};
  const done = (work: unknown): void => {
    if (pending.delete(work) && pending.size === 0) onIdle();
  };

  const timers = intercept(window, 'setTimeout', (args, proceed) => {
    const [callback, delay, ...rest] = args;
    const brief = !(Number(delay) > SHORT_TIMER_MS) && chain < LONGEST_CHAIN;
    if (!watching || !brief || typeof callback !== 'function') return proceed(...args);
    const depth = chain + 1;
    const tracked = (...values: unknown[]): void => {
      chain = depth;
      try {
        apply(callback, window, values);
      } finally {
        chain = 0;
        done(timer);
      }
    };
    const timer = proceed(tracked, delay, ...rest);
    pending.add(timer);
    return timer;
  });
  const cleared = intercept(window, 'clearTimeout', (args, proceed) => {
    done(args[0]);
    return proceed(...args);
  });
  const track = (object: object, method: string): (() => void) =>
    intercept(object, method, (args, proceed) => {
      const work = proceed(...args);
      if (!watching || !(work instanceof Promise)) return work;
      pending.add(work);
      return work.finally(() => done(work));
    });
  const undo = [timers, cleared];
  if (requests) {
    undo.push(track(window, 'fetch'), track(Response.prototype, 'json'));
    undo.push(track(Response.prototype, 'text'));
  }

  return async () => {
    const limit = setTimer(() => {
      watching = false;
      onIdle();
    }, LONGEST_WAIT_MS);
    // Frameworks register from effects, which run after the next paint.
    await nextPaint();
    while (watching && pending.size > 0) {
      await new Promise<void>((resolve) => (onIdle = resolve));
      await nextPaint();
    }
    watching = false;
    clearTimer(limit);
    for (const step of undo) step();
  };
}
