import type { Problem } from '../../core/base/json/value.ts';
import { LIMITS } from '../../core/base/limits.ts';
import type { SchemaJobs } from '../../core/tools/schema/jobs.ts';
import { perPanel } from '../panel.ts';
import { JobWorker } from './job-worker.ts';
import type { SchemaWorkerJobs } from './schema-worker.ts';

/** Validates, samples and tests patterns in the panel's own worker, which starts at its first job. */
export const schemaJobsOf = perPanel((): SchemaJobs => {
  const worker = new JobWorker<SchemaWorkerJobs>(
    () => new Worker(new URL('./schema-worker.ts', import.meta.url), { type: 'module' }),
    LIMITS.validationMs,
  );
  // The form has usually just validated what Run is about to send.
  let last: { input: string; problems: Problem[] } | undefined;
  return {
    sample: worker.job('sample'),
    matches: worker.job('matches'),
    async validate(schema, value) {
      const schemaText = JSON.stringify(schema);
      const input = `${schemaText}\n${JSON.stringify(value)}`;
      if (last?.input === input) return last.problems;
      const problems = await worker.job('validate')(schemaText, value);
      last = { input, problems };
      return problems;
    },
  };
});
