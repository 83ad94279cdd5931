import type { TimeLimitedJobs } from '../../base/time-limit.ts';
import { matchesPattern } from './pattern.ts';
import { sampleOf } from './sample.ts';
import { validate } from './validate.ts';

/** The work that runs a schema's `pattern`, and so needs a time limit. */
export const SCHEMA_JOBS = { validate, sample: sampleOf, matches: matchesPattern };

export type SchemaJobs = TimeLimitedJobs<typeof SCHEMA_JOBS>;
