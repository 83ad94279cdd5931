import type { Jobs, RunJob } from '../../../../core/evals/run/jobs.ts';
import { EVAL_LIMITS } from '../../../../core/evals/limits.ts';
import { duration } from '../../../../core/wording.ts';
import { DeadlineError, DeadlineWorker } from '../../../validation/deadline-worker.ts';

const worker = new DeadlineWorker<Jobs>(
  () => new Worker(new URL('./jobs-worker.ts', import.meta.url), { type: 'module' }),
  EVAL_LIMITS.matchMs,
);

export const runJob: RunJob = (name, ...args) =>
  worker.run(name, ...args).catch((error: unknown) => {
    if (!(error instanceof DeadlineError)) throw error;
    throw new Error(
      `It took longer than the limit of ${duration(EVAL_LIMITS.matchMs)}: a pattern may never finish.`,
    );
  });
