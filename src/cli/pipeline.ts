import { Pipeline, type PipelineOptions } from '../core/calls/pipeline.ts';
import { LIMITS } from '../core/limits.ts';
import { validate } from '../core/schema/validate.ts';
import { withDeadline } from './deadline.ts';

export function createPipeline(options: Omit<PipelineOptions, 'validate'>): Pipeline {
  return new Pipeline({
    ...options,
    validate: async (schema, value) =>
      withDeadline(LIMITS.validationMs, () => validate(schema, value)),
  });
}
