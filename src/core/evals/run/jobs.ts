import { judge } from '../judge/judge.ts';
import { sampleArguments } from './sample-arguments.ts';

/** The work that runs a file's `$pattern`, which may never finish. */
export const JOBS = { judge, sampleArguments };

export type Jobs = typeof JOBS;

/** Runs a job where it can be ended, and rejects at the time limit. */
export type RunJob = <Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
) => Promise<ReturnType<Jobs[Name]>>;
