import { EVAL_LIMITS } from '../../../../core/runs/evals/limits.ts';
import type { EvalJobs, JOBS } from '../../../../core/runs/evals/run/jobs.ts';
import { perPanel } from '../../../panel.ts';
import { JobWorker } from '../../../workers/job-worker.ts';

export const evalJobsOf = perPanel((): EvalJobs => {
  const worker = new JobWorker<typeof JOBS>(
    () => new Worker(new URL('./jobs-worker.ts', import.meta.url), { type: 'module' }),
    EVAL_LIMITS.matchMs,
  );
  return {
    judge: worker.job('judge'),
    explain: worker.job('explain'),
    sampleArguments: worker.job('sampleArguments'),
  };
});
