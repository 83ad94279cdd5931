import type { TimeLimitedJobs } from '../../time-limit.ts';
import { judge } from '../judge/judge.ts';
import { sampleArguments } from './sample-arguments.ts';

/** The work that runs a file's `$pattern`, and so needs a time limit. */
export const JOBS = { judge, sampleArguments };

export type EvalJobs = TimeLimitedJobs<typeof JOBS>;

/** The older form of `EvalJobs`, which the CLI still passes. */
export type RunJob = <Name extends keyof typeof JOBS>(
  name: Name,
  ...args: Parameters<(typeof JOBS)[Name]>
) => Promise<ReturnType<(typeof JOBS)[Name]>>;
