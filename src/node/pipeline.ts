import { Pipeline, type PipelineOptions } from '../core/calls/pipeline.ts';
import { LIMITS } from '../core/limits.ts';
import { validate } from '../core/schema/validate.ts';
import { withDeadline } from './deadline.ts';
import { masker } from '../cli/masker.ts';

export function createPipeline(options: Omit<PipelineOptions, 'validate' | 'onStart'>): Pipeline {
  return new Pipeline({
    ...options,
    onStart: ({ args }, tool) => masker.learnArguments(tool, args),
    validate: async (schema, value) =>
      withDeadline(LIMITS.validationMs, () => validate(schema, value)),
  });
}
