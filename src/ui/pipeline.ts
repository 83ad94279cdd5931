import { Pipeline } from '../core/calls/pipeline.ts';
import { callObservers } from '../core/calls/trace/observers.ts';
import type { Panel } from './panel.ts';
import type { Tab } from './services.ts';
import { schemaJobsOf } from './workers/schema-jobs.ts';

/** Makes the pipeline that calls a tab's tools, with the user's settings and the panel's hooks. */
export function pipelineFor(panel: Panel, tab: Tab): Pipeline {
  const { observing, ...hooks } = panel.callHooks(panel, tab);
  return new Pipeline({
    host: tab.host,
    validate: schemaJobsOf(panel).validate,
    timeoutMs: () => panel.settings.getState().callTimeoutMs,
    effectOf: panel.effectOf,
    observers: callObservers(observing),
    ...hooks,
  });
}

/** A pipeline whose calls stay out of the log, since nothing of them reaches the server. */
export function rehearsingPipeline(
  panel: Panel,
  tab: Tab,
  host: Tab['host'],
  limitMs: number,
): Pipeline {
  const { observing, caught, readRequests } = panel.callHooks(panel, tab);
  return new Pipeline({
    host,
    validate: schemaJobsOf(panel).validate,
    timeoutMs: () => limitMs,
    effectOf: panel.effectOf,
    caught,
    readRequests,
    observers: callObservers({ ...observing, purpose: 'stored' }),
  });
}
