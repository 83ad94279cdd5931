import { duration } from './text.ts';

/*
 * A regular expression from a page or a file may never finish, so work that runs one needs a time
 * limit. Core cannot interrupt itself, so callers pass the limited work in: the panel runs it in a
 * worker, and Node under a `vm` timeout.
 */

type Job = (...input: never[]) => unknown;

/** Synchronous functions by name. Their arguments and results must survive a structured clone. */
export type Jobs = Record<string, Job>;

/** A job under a time limit. It rejects with a `TimeLimitError`, or with what the job threw. */
export type TimeLimited<Work extends Job> = (
  ...input: Parameters<Work>
) => Promise<ReturnType<Work>>;

export type TimeLimitedJobs<All extends Jobs> = { [Name in keyof All]: TimeLimited<All[Name]> };

export class TimeLimitError extends Error {
  override name = 'TimeLimitError';

  constructor(limitMs: number) {
    super(`It took longer than the limit of ${duration(limitMs)}: a pattern may never finish.`);
  }
}
