import { useEffect, useState } from 'react';

// A panel holds a lock while its run goes on. The browser frees the lock when that panel closes.
const lockOf = (runId: string): string => `eval-run ${runId}`;

export function whileLive(runId: string, work: () => Promise<void>): Promise<void> {
  return navigator.locks.request(lockOf(runId), work);
}

/** Whether any window is still running this run. `undefined` until that is known. */
export function useIsLive(runId: string): boolean | undefined {
  const [state, setState] = useState<{ runId: string; isLive: boolean }>();
  useEffect(() => {
    const unmounted = new AbortController();
    const { signal } = unmounted;
    const watch = async (): Promise<void> => {
      const name = lockOf(runId);
      const isLive = await navigator.locks.request(name, { mode: 'shared', ifAvailable: true }, (lock) => !lock);
      if (!signal.aborted) setState({ runId, isLive });
      if (!isLive) return;
      await navigator.locks.request(name, { mode: 'shared', signal }, () => setState({ runId, isLive: false }));
    };
    // The wait for the lock rejects on abort.
    watch().catch(() => {});
    return () => unmounted.abort();
  }, [runId]);
  return state?.runId === runId ? state.isLive : undefined;
}
