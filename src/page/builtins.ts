import { nativePerformance, timers } from './real-clock.ts';

// Taken before the page's scripts run, which may replace them with fakes or wrappers.
export const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
export const { parse } = JSON;
// oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
export const { bind } = Function.prototype;
export const setTimer = timers.setTimeout.bind(window);
export const clearTimer = timers.clearTimeout.bind(window);
export const microtask = window.queueMicrotask.bind(window);
export const now = nativePerformance.now.bind(nativePerformance);
export const entriesByType = nativePerformance.getEntriesByType.bind(nativePerformance);
export const msSince = (start: number): number => Math.round((now() - start) * 10) / 10;
const onFrame = timers.requestAnimationFrame.bind(window);
const onIdle = timers.requestIdleCallback.bind(window);
const { stringify: toJson } = JSON;

/** A page that was there first may have used a global's name, as in `var navigation = …`. */
function unlessShadowed<Name extends keyof Window>(name: Name): Window[Name] | undefined {
  return getOwnPropertyDescriptor(window, name)?.get ? window[name] : undefined;
}

export const navigationApi: Navigation | undefined = unlessShadowed('navigation');
/** Inherited in an `about:` frame, and `file://` rather than `null`. */
export const ownOrigin: string =
  (location.protocol === 'about:' && unlessShadowed('origin')) || location.origin;

// oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
const getEvent = getOwnPropertyDescriptor(window, 'event')?.get;

/** The event that is being dispatched. */
export function currentEvent(): Event | undefined {
  return getEvent && (apply(getEvent, window, []) as Event | undefined);
}

/** An area of storage as the browser gives it, which no wrapper of ours or of the page sees. */
export const nativeStorage: (() => Storage)[] = ['localStorage', 'sessionStorage'].map((name) => {
  // oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
  const get = getOwnPropertyDescriptor(window, name)?.get;
  return () => apply(get!, window, []) as Storage;
});
export const nativeFetch: typeof fetch = window.fetch.bind(window);

const { Error: NativeError } = window;

const { captureStackTrace } = NativeError as unknown as {
  captureStackTrace: (holder: object, below?: object) => void;
};

/** Its text is made only when it is first read. */
export type Stack = Pick<Error, 'stack'>;

/** Up to this many frames, whatever limit the page has set, from the caller of `below` down. */
export function captureStack(frames: number, below?: object): Stack {
  const limit: unknown = Reflect.get(NativeError, 'stackTraceLimit');
  const holder = {};
  Reflect.set(NativeError, 'stackTraceLimit', frames);
  captureStackTrace(holder, below);
  Reflect.set(NativeError, 'stackTraceLimit', limit);
  return holder;
}

/** Empty if there is no text, or if the page's own `prepareStackTrace` throws. */
export function textOf(holder: Stack): string {
  try {
    const { stack } = holder;
    return typeof stack === 'string' ? stack : '';
  } catch {
    return '';
  }
}

function keepArrays(this: Record<string, unknown>, key: string, value: unknown): unknown {
  return Array.isArray(this[key]) ? this[key] : value;
}

/** Old libraries give arrays a `toJSON` that turns them into strings. */
export function stringify(value: unknown): string {
  return toJson(value, 'toJSON' in [] ? keepArrays : undefined);
}

const waiting: (() => void)[] = [];
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => waiting.shift()?.();

/** Runs in a later task. Unlike a timer, it is not held back in a background tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    port2.postMessage(0);
  });
}

/** After the next paint, or soon where the page is not being painted. */
export function nextPaint(): Promise<void> {
  if (document.hidden) return nextTask();
  return new Promise<unknown>((resolve) => {
    onFrame(resolve);
    setTimer(resolve, 50);
  }).then(nextTask);
}

/** Once the page has no task left to run, whatever scheduled them, or else after the time given. */
export function idle(withinMs: number): Promise<unknown> {
  // A hidden page is given no idle time.
  if (document.hidden) return nextTask();
  return new Promise((resolve) => onIdle(resolve, { timeout: Math.max(withinMs, 1) }));
}

/** For a look at the page that a call can do without. The page may have broken what it needs. */
export function quietly(look: () => void): void {
  try {
    look();
  } catch {}
}
