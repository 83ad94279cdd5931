import { apply, microtask, now } from '../builtins.ts';
import { intercept, type Interceptor } from '../intercept.ts';
import type { Activity } from './activity.ts';

/** A longer timer is not waited for, so that a toast or a clock does not slow every command. */
const SHORT_MS = 1000;
/** A timer set by a timer set by a timer is a loop, unless the chain brings tools. */
const LONGEST_CHAIN = 3;
/** A timer that is set this soon after a poll was answered is the pause before the next one. */
const SAME_TASK_MS = 4;

/** Counts short timers as pending work, since pages often register tools from them. */
export function watchTimers(activity: Activity): void {
  const pending = new Map<unknown, () => void>();
  /** The chain of the timer that is running now, and the progress at the start of that chain. */
  let running: { length: number; progress: number } | undefined;

  const wait = (timer: unknown, delay: number, counts = (): boolean => true): void => {
    const due = now() + delay;
    pending.set(timer, activity.work.begin({ counts: () => due <= activity.horizon && counts() }));
  };
  const end = (timer: unknown): void => {
    pending.get(timer)?.();
    pending.delete(timer);
  };
  const isShort = (callback: unknown, delay: unknown): callback is () => void =>
    typeof callback === 'function' && !(Number(delay) > SHORT_MS);

  intercept(window, 'setTimeout', (args, proceed) => {
    const [callback, delay, ...rest] = args;
    if (!isShort(callback, delay)) return proceed(...args);
    const { progress } = activity;
    const length = running?.progress === progress ? running.length + 1 : 1;
    const isLoop = length > LONGEST_CHAIN || now() - activity.polledAt < SAME_TASK_MS;
    const fire = (...values: unknown[]): void => {
      running = { length, progress };
      try {
        apply(callback, window, values);
      } finally {
        running = undefined;
        end(timer);
      }
    };
    const timer = proceed(fire, delay, ...rest);
    wait(timer, Number(delay) || 0, () => !isLoop || progress !== activity.progress);
    return timer;
  });

  // An interval is polling, except that after a tick that brought a tool, the next may bring one too.
  intercept(window, 'setInterval', (args, proceed) => {
    const [callback, delay, ...rest] = args;
    if (!isShort(callback, delay)) return proceed(...args);
    const tick = (...values: unknown[]): void => {
      const { progress } = activity;
      end(timer);
      // Replaced below, unless the callback clears its interval.
      pending.set(timer, () => {});
      apply(callback, window, values);
      microtask(() => {
        if (pending.delete(timer) && progress !== activity.progress)
          wait(timer, Number(delay) || 0);
      });
    };
    const timer = proceed(tick, delay, ...rest);
    return timer;
  });

  const clear: Interceptor = (args, proceed) => {
    end(args[0]);
    return proceed(...args);
  };
  intercept(window, 'clearTimeout', clear);
  intercept(window, 'clearInterval', clear);
}
