import type { CallHooks, Panel } from '../../panel.ts';

let loading: Promise<typeof import('./record-call.ts')> | undefined;

/** All steps of a call wait on one promise, so that they reach the log in order. */
const recorder = (): NonNullable<typeof loading> => (loading ??= import('./record-call.ts'));

/** Writes each step of a call to the log. The log's own code is loaded at the first call. */
export function logHooks(panel: Panel): CallHooks {
  /** The calls that wait for approval, and whether each has been logged as not sent. */
  const asking = new Map<string, boolean>();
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
      const logged = recorder().then(({ recordStart }) => recordStart(panel, call, tool, true));
      // A call that is logged as not sent waits until that is corrected. Other calls do not wait.
      return isLoggedAsUnsent ? logged.catch(() => {}) : undefined;
    },
    async onRecord(record, tool) {
      asking.delete(record.id);
      await (await recorder()).recordCall(panel, record, tool);
    },
    async onUpdate(record, tool) {
      await (await recorder()).recordUpdate(panel, record, tool);
    },
  };
}
