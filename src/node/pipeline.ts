import { scopeOfCall } from '../core/calls/call-secrets.ts';
import { Pipeline, type PipelineOptions } from '../core/calls/pipeline.ts';
import { LIMITS } from '../core/base/limits.ts';
import { validate } from '../core/tools/schema/validate.ts';
import type { Masker } from '../core/secrets/masker.ts';
import { callObservers, type ObserverOptions } from '../core/calls/trace/observers.ts';
import type { RealWrites } from '../core/calls/trace/real-writes.ts';
import { timeLimited } from './deadline.ts';

export interface SessionPipelineOptions extends Omit<PipelineOptions, 'validate' | 'onStart'> {
  masker: Masker;
  sourceMaps?: ObserverOptions['sourceMaps'];
  /** Lists the calls that really wrote. */
  writes?: RealWrites;
}

export function createPipeline({
  masker,
  sourceMaps,
  writes,
  ...options
}: SessionPipelineOptions): Pipeline {
  return new Pipeline({
    observers: callObservers({ masker: () => masker, sourceMaps }),
    onSend: writes?.note,
    onRecord: writes?.note,
    onUpdate: writes?.note,
    ...options,
    onStart: (call, tool) => scopeOfCall(masker, tool, call),
    ...timeLimited({ validate }, LIMITS.validationMs),
  });
}
