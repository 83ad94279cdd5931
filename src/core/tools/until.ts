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
