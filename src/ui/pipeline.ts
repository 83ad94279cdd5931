import { Pipeline, type PipelineOptions } from '../core/calls/pipeline.ts';
import type { Panel } from './panel.ts';
import type { Tab } from './services.ts';
import { validateInWorker } from './validation/validator.ts';

/** The way to call a tab's tools: with the user's settings, and into the log. */
export function pipelineFor(panel: Panel, { host }: Tab): Pipeline {
  return new Pipeline({
    host,
    validate: validateInWorker,
    timeoutMs: () => panel.settings.getState().callTimeoutMs,
    effectOf: panel.effectOf,
    ...logging(panel),
  });
}

let loading: Promise<typeof import('./features/log/record-call.ts')> | undefined;

/** All steps of a call wait on one promise, so that they reach the log in order. */
const recorder = (): NonNullable<typeof loading> =>
  (loading ??= import('./features/log/record-call.ts'));

function logging(panel: Panel): Pick<PipelineOptions, 'onAsk' | 'onSend' | 'onRecord'> {
  /** The calls at their gate, and whether each has been logged as not sent. */
  const asking = new Map<string, boolean>();
  return {
    onAsk(call, tool) {
      asking.set(call.id, false);
      // A call that needs no approval has passed its gate by then.
      setTimeout(async () => {
        if (!asking.has(call.id)) return;
        asking.set(call.id, true);
        await (await recorder()).recordStart(panel, call, tool, false);
      });
    },
    onSend(call, tool) {
      const readsNotSent = asking.get(call.id);
      asking.delete(call.id);
      const logged = recorder().then(({ recordStart }) => recordStart(panel, call, tool, true));
      // The log must never say "never sent" of a call that was sent. No other call waits for it.
      return readsNotSent ? logged.catch(() => {}) : undefined;
    },
    async onRecord(record, tool) {
      asking.delete(record.id);
      await (await recorder()).recordCall(panel, record, tool);
    },
  };
}
