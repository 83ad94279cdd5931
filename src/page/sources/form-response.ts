import { nextTask } from '../builtins.ts';
import { intercept, type Interceptor } from '../intercept.ts';
import { watchRun, type RealEnd } from './handler.ts';

const listeners = new WeakMap<object, (end: Promise<RealEnd>) => void>();

const respondWith: Interceptor = (args, proceed, event) => {
  const listener = listeners.get(event as object);
  if (!listener) return proceed(...args);
  let onEnd: (end: RealEnd) => void;
  const end = new Promise<RealEnd>((resolve) => (onEnd = resolve));
  const result = proceed(watchRun(() => args[0], onEnd!));
  listener(end);
  return result;
};

/** How the promise that the page gives to `respondWith` ends, since the browser hides its error. */
export function responseTo(event: SubmitEvent): Promise<RealEnd | undefined> {
  intercept(event, 'respondWith', respondWith);
  return new Promise((resolve) => {
    listeners.set(event, resolve);
    // The page can only respond while the event is dispatched.
    void nextTask().then(() => resolve(undefined));
  });
}
