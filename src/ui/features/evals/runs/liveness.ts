import { useEffect, useState } from 'react';
import { wasStopped } from '../../../../core/runs/evals/report/report.ts';
import { isAlive, whenEnded } from '../../../presence.ts';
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
      if ((await isAlive(id)) && isCurrent) setKnown({ id, state: 'running' });
      await whenEnded(id);
      if (isCurrent) setKnown({ id, state: 'cut short' });
    };
    void watch();
    return () => void (isCurrent = false);
  }, [id]);
  if (id === undefined) return 'finished';
  return known?.id === id ? known.state : undefined;
}
