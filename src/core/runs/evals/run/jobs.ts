import type { TimeLimitedJobs } from '../../../base/time-limit.ts';
import { judge } from '../judge/judge.ts';
import { explain } from '../judge/match-value.ts';
import { sampleArguments } from './sample-arguments.ts';

/** The work that runs a file's `$pattern`, and so needs a time limit. */
export const JOBS = { judge, sampleArguments, explain };

export type EvalJobs = TimeLimitedJobs<typeof JOBS>;
