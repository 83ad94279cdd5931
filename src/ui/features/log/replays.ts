import { createStore, type StoreApi } from 'zustand';
import type { OwnCall } from '../../../core/calls/pipeline.ts';
import type { CallPhase, CallRecord } from '../../../core/calls/record.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { pipelineFor } from '../../pipeline.ts';
import type { Tab } from '../../services.ts';

interface RunningReplay {
  phase: CallPhase;
  startedAt: number;
  onCancel: () => void;
}

type Replays = ReadonlyMap<string, RunningReplay>;

/** The replays under way, by the id of the call that each repeats. They outlive the view. */
export const replaysOf: (panel: Panel) => StoreApi<Replays> = perPanel(() =>
  createStore<Replays>(() => new Map()),
);

export async function replay(
  panel: Panel,
  tab: Tab,
  id: string,
  request: OwnCall,
): Promise<CallRecord> {
  const replays = replaysOf(panel);
  const stop = new AbortController();
  const record = await pipelineFor(panel, tab).call({
    ...request,
    signal: stop.signal,
    onPhase(phase, { startedAt }) {
      const running = { phase, startedAt, onCancel: () => stop.abort() };
      replays.setState((all) => new Map(all).set(id, running), true);
    },
  });
  replays.setState((all) => new Map([...all].filter(([each]) => each !== id)), true);
  return record;
}
