import { createStore } from 'zustand';
import type { CallPhase } from '../../../core/calls/record.ts';
import { perPanel, type CallHooks, type Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';

/** A call that ends within this time is written only once, so that writing cannot delay it. */
const QUICK_CALL_MS = 10;

/** The calls of this panel that have been sent and have not ended, by their ids. */
export const callsUnderWay = perPanel(() =>
  createStore<Record<string, { phase: CallPhase; cancel: () => void } | undefined>>(() => ({})),
);

let loading: Promise<typeof import('./record-call.ts')> | undefined;

/** All steps of a call wait on one promise, so that they reach the log in order. */
const recorder = (): NonNullable<typeof loading> => (loading ??= import('./record-call.ts'));

/** Writes each step of a call to the log. The log's own code is loaded at the first call. */
export function logHooks(panel: Panel, { host }: Tab): Omit<CallHooks, 'observing'> {
  /** The calls that wait for approval, and whether each has been logged as not sent. */
  const asking = new Map<string, boolean>();
  /** The calls that have been sent, and are yet to be logged as such. */
  const running = new Set<string>();
  return {
    onAsk(call, tool) {
      asking.set(call.id, false);
      // A call that needs no approval is sent before this timer fires.
      setTimeout(async () => {
        if (!asking.has(call.id)) return;
        asking.set(call.id, true);
        await (await recorder()).recordStart(panel, call, tool, false);
      });
    },
    onSend(call, tool) {
      const isLoggedAsUnsent = asking.get(call.id);
      asking.delete(call.id);
      const log = async (): Promise<void> =>
        (await recorder()).recordStart(panel, call, tool, true);
      // A call that is logged as not sent waits until that is corrected. Other calls do not wait.
      if (isLoggedAsUnsent) return log().catch(() => {});
      running.add(call.id);
      // A hidden panel's timers are held back for up to a second.
      const delay = document.hidden ? 0 : QUICK_CALL_MS;
      void scheduler.postTask(() => running.delete(call.id) && log(), { delay });
      return undefined;
    },
    onPhase: (phase, { id }, cancel) => callsUnderWay(panel).setState({ [id]: { phase, cancel } }),
    async onRecord(record, tool) {
      callsUnderWay(panel).setState(({ [record.id]: _ended, ...others }) => others, true);
      asking.delete(record.id);
      running.delete(record.id);
      await (await recorder()).recordCall(panel, host, record, tool);
    },
    async onUpdate(record, tool) {
      await (await recorder()).recordUpdate(panel, record, tool);
    },
  };
}
