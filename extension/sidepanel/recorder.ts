import * as v from 'valibot';
import { tryParseJson } from '../../src/core/base/json/try-parse.ts';
import { LIMITS } from '../../src/core/base/limits.ts';
import { pause } from '../../src/core/base/pause.ts';
import type { NetworkGuard } from '../../src/core/calls/host/tab-guard.ts';
import { RECORDER_EVENT } from '../../src/core/runs/suggest/recording-schema.ts';
import type { Frame, ToolHost } from '../../src/core/tools/host.ts';
import type { RecorderEvent, RecorderOrders } from '../../src/core/tools/recording.ts';
import relayScript from '../content/recorder-relay.ts?iife';
import recorderScript from '../content/recorder.ts?iife';
import draftScript from '../content/run-draft.ts?iife';
import { RECORDER_PORT } from '../messages.ts';

const inject = (
  tabId: number,
  { documentId }: Frame,
  file: string,
  world: 'MAIN' | 'ISOLATED',
): Promise<unknown> =>
  chrome.scripting.executeScript({
    target: { tabId, documentIds: [documentId] },
    files: [file],
    world,
    injectImmediately: true,
  });

/**
 * Records a tab's trusted documents, now and as they come. `network` holds the writes that a recorder
 * cannot see, such as a worker's. Gives the way to stop.
 */
export async function recordTab(
  tabId: number,
  host: ToolHost,
  orders: RecorderOrders,
  onEvent: (event: RecorderEvent) => void,
  network?: NetworkGuard,
): Promise<() => Promise<void>> {
  const documents = new Map<string, Promise<() => Promise<void>>>();
  const follow = (): void => {
    for (const frame of host.frames()) {
      if (frame.status !== 'ready' || documents.has(frame.documentId)) continue;
      const starting = recordDocument(tabId, frame, orders, onEvent);
      // A document may go before its recorder has started.
      starting.catch(() => {});
      documents.set(frame.documentId, starting);
    }
  };
  const unsubscribe = host.subscribe(follow);
  const stop = async (): Promise<void> => {
    unsubscribe();
    await Promise.allSettled(Array.from(documents.values(), async (started) => (await started)()));
    await network?.lower();
  };
  try {
    follow();
    const [top] = documents.values();
    if (!top) throw new Error('The page is not ready, or not trusted.');
    await top;
    await Promise.allSettled(documents.values());
    await network?.raise({ mode: 'hold', readRequests: orders.readRequests });
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}

async function recordDocument(
  tabId: number,
  frame: Frame,
  orders: RecorderOrders,
  onEvent: (event: RecorderEvent) => void,
): Promise<() => Promise<void>> {
  await Promise.all([
    inject(tabId, frame, recorderScript, 'MAIN'),
    inject(tabId, frame, relayScript, 'ISOLATED'),
  ]);
  const port = chrome.tabs.connect(tabId, { name: RECORDER_PORT, documentId: frame.documentId });
  let answered = (): void => {};
  port.onMessage.addListener((text: string) => {
    const parsed = v.safeParse(RECORDER_EVENT, tryParseJson(text));
    if (parsed.success) onEvent(parsed.output);
    else if (text === '') answered();
  });
  port.onDisconnect.addListener(() => (void chrome.runtime.lastError, answered()));
  const tell = (text: string): Promise<unknown> =>
    Promise.race([
      new Promise<void>((resolve) => ((answered = resolve), port.postMessage(text))),
      pause(LIMITS.pendingMs),
    ]);
  await tell(JSON.stringify(orders));
  return async () => {
    await tell('');
    port.disconnect();
  };
}

/** Runs the code of a draft in a document. It rejects with the reason if that fails. */
export async function runDraft(tabId: number, frame: Frame, code: string): Promise<void> {
  await inject(tabId, frame, draftScript, 'MAIN');
  const [answer] = await chrome.scripting.executeScript({
    target: { tabId, documentIds: [frame.documentId] },
    world: 'MAIN',
    args: [code],
    func: (given) => {
      const detail: { code: string; failure?: Promise<string | undefined> } = { code: given };
      performance.dispatchEvent(new CustomEvent('toolscope:run-draft', { detail }));
      return detail.failure;
    },
  });
  if (answer?.result) throw new Error(answer.result);
}
