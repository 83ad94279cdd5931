import { createStore, type StoreApi } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { learnLogin } from '../../../core/calls/call-secrets.ts';
import type { Draft } from '../../../core/runs/suggest/draft.ts';
import { draftRecording, type DraftedTask } from '../../../core/runs/suggest/draft-task.ts';
import type { RecorderEvent } from '../../../core/tools/recording.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { guardSettingsLoaded, readRequestsOf } from '../reads/read-requests.ts';
import { loadMasker } from '../secrets/masker.ts';
import type { Proof } from './proof.ts';

/** One task has far fewer. Past this, the recording stops by itself. */
const MOST_EVENTS = 5000;

/** It holds what the user typed, so it is never stored. */
export interface RecordingState {
  holds: boolean;
  running?: { requests: number; stop?: () => void };
  task?: DraftedTask;
  proof?: Proof;
  failure?: string;
}

export const recordingOf = perPanel((): StoreApi<RecordingState> =>
  createStore<RecordingState>(() => ({ holds: false })),
);

export function allowedReads(panel: Panel, tab: Tab): readonly string[] {
  return readRequestsOf(panel).getState().sites[tab.host.frames()[0]?.origin ?? ''] ?? [];
}

/** Records a tab until the user stops, and then drafts the tool. An earlier draft stays if that fails. */
export async function recordTask(panel: Panel, tab: Tab): Promise<void> {
  const store = recordingOf(panel);
  const { holds, running } = store.getState();
  if (running) return;
  store.setState({ running: { requests: 0 }, failure: undefined });
  const [masker] = await Promise.all([loadMasker(panel), guardSettingsLoaded(panel)]);
  const events: RecorderEvent[] = [];
  let stop = (): void => {};
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  const onEvent = (event: RecorderEvent): void => {
    if (events.push(event) >= MOST_EVENTS) stop();
    if (event.type === 'request')
      store.setState((state) => ({
        running: state.running && { ...state.running, requests: state.running.requests + 1 },
      }));
  };
  const unsubscribe = tab.host.subscribe(() => tab.host.frames().length === 0 && stop());
  try {
    const readRequests = allowedReads(panel, tab);
    const end = await tab.record({ holds, readRequests }, onEvent);
    store.setState({ running: { requests: 0, stop } });
    await panel.during({ view: 'tools', label: 'A task is being recorded', stop }, () => stopped);
    await end();
    await learnLogin(masker, tab.host, true);
    store.setState({ task: draftRecording(events, readRequests), proof: undefined });
  } catch (error) {
    store.setState({ failure: masker.text(messageOf(error)) });
  } finally {
    unsubscribe();
    store.setState({ running: undefined });
  }
}

export function editDraft(panel: Panel, changes: Partial<Draft>): void {
  recordingOf(panel).setState(({ task }) => ({
    task: task && { ...task, draft: { ...task.draft, ...changes } },
  }));
}
