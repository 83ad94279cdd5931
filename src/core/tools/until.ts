import type { ToolHost } from './host.ts';

/** Waits until `find` gives something, looking again at each change. `undefined` on abort. */
export function until<T>(
  host: Pick<ToolHost, 'subscribe'>,
  find: () => T | undefined | false,
  signal: AbortSignal,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const check = (): void => {
      const found = find() || undefined;
      if (found === undefined && !signal.aborted) return;
      unsubscribe();
      signal.removeEventListener('abort', check);
      resolve(found);
    };
    const unsubscribe = host.subscribe(check);
    signal.addEventListener('abort', check);
    check();
  });
}

/** A signal that aborts after a time, or sooner if `stop` does. */
export function abortAfter(ms: number, stop?: AbortSignal): AbortSignal {
  const timeout = AbortSignal.timeout(ms);
  // Without a listener, Node 20 collects a timeout that only `any` holds, and it never fires.
  timeout.addEventListener('abort', () => {});
  return stop ? AbortSignal.any([timeout, stop]) : timeout;
}
