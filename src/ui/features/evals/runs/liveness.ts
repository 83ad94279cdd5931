import { useEffect, useState } from 'react';
import { wasStopped } from '../../../../core/evals/report/report.ts';
import { isRunHeld, runEnded } from '../../prompt/conversation/run-lock.ts';
import type { EvalRun } from './history.ts';

export type RunState = 'finished' | 'cut short' | 'running';

/**
 * A run with unfinished cases is either cut short, or still running in this window or another.
 * Gives `undefined` until it is known which.
 */
export function useRunState(run: EvalRun | undefined): RunState | undefined {
  const id = run?.results.some(wasStopped) ? run.id : undefined;
  const [known, setKnown] = useState<{ id: string; state: RunState }>();
  useEffect(() => {
    if (id === undefined) return undefined;
    let isCurrent = true;
    const watch = async (): Promise<void> => {
      if ((await isRunHeld(id)) && isCurrent) setKnown({ id, state: 'running' });
      await runEnded(id);
      if (isCurrent) setKnown({ id, state: 'cut short' });
    };
    void watch();
    return () => void (isCurrent = false);
  }, [id]);
  if (id === undefined) return 'finished';
  return known?.id === id ? known.state : undefined;
}
