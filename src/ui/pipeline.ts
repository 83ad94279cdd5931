import { Pipeline } from '../core/calls/pipeline.ts';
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
    onRecord: async (record, tool) =>
      (await import('./features/log/record-call.ts')).recordCall(panel, record, tool),
  });
}
