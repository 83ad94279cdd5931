import { LIMITS } from '../../core/base/limits.ts';
import { apply, microtask, now } from '../builtins.ts';
import type { Guard } from '../guard/guard.ts';
import { intercept, type Interceptor } from '../intercept.ts';
import { hasPlaywrightClock } from '../real-clock.ts';
import type { Tracer } from '../trace/tracer.ts';
import type { Activity } from './activity.ts';

/** A longer timer is not waited for, so that a toast or a clock does not slow every command. */
const SHORT_MS = 1000;
/** A timer set by a timer set by a timer is a loop, unless the chain brings tools. */
const LONGEST_CHAIN = 3;
/** A timer that is set this soon after a poll was answered is the pause before the next one. */
const SAME_TASK_MS = 4;
/** A faster interval is an animation, and any request would seem to come from it. */
const POLL_MS = 500;

type Callback = (...values: unknown[]) => unknown;

const isCallback = (value: unknown): value is Callback => typeof value === 'function';

/**
 * Counts short timers as pending work, since pages often register tools from them. Every callback
 * runs as the work of the call that scheduled it, if any did.
 */
export function watchTimers(activity: Activity, tracer: Tracer, guard: Guard): void {
  /** Ends each timer that a traced call has set. */
  const traced = new Map<unknown, (() => void) | undefined>();
  const pending = new Map<unknown, () => void>();
  /** Ends each timer that the guard waits for. */
  const guarded = new Map<unknown, (() => void) | undefined>();
  /** The chain of the timer that is running now, and the progress at the start of that chain. */
  let running: { length: number; progress: number } | undefined;

  const wait = (timer: unknown, delay: number, counts = (): boolean => true): void => {
    const due = now() + delay;
    pending.set(timer, activity.work.begin({ counts: () => due <= activity.horizon && counts() }));
  };
  const end = (timer: unknown): void => {
    pending.get(timer)?.();
    pending.delete(timer);
    traced.get(timer)?.();
    traced.delete(timer);
    guarded.get(timer)?.();
    guarded.delete(timer);
  };

  intercept(
    window,
    'setTimeout',
    (args, proceed) => {
      const [callback, delay, ...rest] = args;
      if (!isCallback(callback) || hasPlaywrightClock()) return proceed(...args);
      const ms = Number(delay) || 0;
      const owner = tracer.heirOf(tracer.current());
      const run = tracer.bind(callback, owner);
      const { progress } = activity;
      const length = running?.progress === progress ? running.length + 1 : 1;
      const isLoop = length > LONGEST_CHAIN || now() - activity.polledAt < SAME_TASK_MS;
      const fire = (...values: unknown[]): void => {
        tracer.tickedAt = now();
        running = ms > SHORT_MS ? undefined : { length, progress };
        try {
          run(...values);
        } finally {
          running = undefined;
          end(timer);
        }
      };
      const timer = proceed(fire, delay, ...rest);
      if (ms <= SHORT_MS) wait(timer, ms, () => !isLoop || progress !== activity.progress);
      const [call] = owner.sure ? tracer.callsOf(owner) : [];
      if (call) traced.set(timer, call.addTimer(ms));
      if (ms <= LIMITS.pendingMs) guarded.set(timer, guard.beginLateWork(owner));
      return timer;
    },
    guard.isAwake,
  );

  // An interval is polling, except that after a tick that brought a tool, the next may bring one too.
  intercept(window, 'setInterval', (args, proceed) => {
    const [callback, delay, ...rest] = args;
    if (!isCallback(callback)) return proceed(...args);
    const owner = tracer.current();
    const isSlow = Number(delay) >= POLL_MS;
    const run = (...values: unknown[]): unknown =>
      tracer.run(tracer.heirOf(owner), () => apply(callback, window, values));
    // An interval outlasts the opening of a panel. Until then, no frame of ours is under its callback.
    const start = (onTick: Callback): unknown => {
      const trap = (_: unknown, __: unknown, values: unknown[]): unknown => onTick(...values);
      const handler = {
        get apply() {
          tracer.tickedAt = now();
          if (isSlow) tracer.slowTickAt = tracer.tickedAt;
          end(started);
          return guard.isAwake() ? trap : undefined;
        },
      };
      const started = proceed(new Proxy(callback, handler), delay, ...rest);
      return started;
    };
    if (Number(delay) > SHORT_MS) {
      const slow = start(run);
      if (owner.sure && Number(delay) <= LIMITS.pendingMs)
        guarded.set(slow, guard.beginLateWork(owner));
      return slow;
    }
    const tick = (...values: unknown[]): void => {
      const { progress } = activity;
      // Replaced below, unless the callback clears its interval.
      pending.set(timer, () => {});
      run(...values);
      microtask(() => {
        if (pending.delete(timer) && progress !== activity.progress)
          wait(timer, Number(delay) || 0);
      });
    };
    const timer = start(tick);
    if (!guard.isActive()) guarded.set(timer, guard.waits.beginFirstTick());
    return timer;
  });

  const passOwnerOn: Interceptor = ([callback, ...rest], proceed) =>
    proceed(isCallback(callback) ? tracer.bind(callback) : callback, ...rest);
  intercept(window, 'requestAnimationFrame', passOwnerOn, guard.isAwake);
  intercept(window, 'requestIdleCallback', passOwnerOn, guard.isAwake);
  if (window.Scheduler) intercept(Scheduler.prototype, 'postTask', passOwnerOn, guard.isAwake);

  const clear: Interceptor = (args, proceed) => {
    end(args[0]);
    return proceed(...args);
  };
  intercept(window, 'clearTimeout', clear, () => guard.isAwake() || pending.size > 0);
  intercept(window, 'clearInterval', clear);
}
