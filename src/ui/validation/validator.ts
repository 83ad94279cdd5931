import type { Validator } from '../../core/calls/pipeline.ts';
import type { Json, Problem } from '../../core/json/value.ts';
import { LIMITS } from '../../core/limits.ts';
import { duration } from '../../core/wording.ts';
import { DeadlineError, DeadlineWorker } from './deadline-worker.ts';
import type { SchemaJobs } from './schema-worker.ts';

const worker = new DeadlineWorker<SchemaJobs>(
  () => new Worker(new URL('./schema-worker.ts', import.meta.url), { type: 'module' }),
  LIMITS.validationMs,
);

function explain(error: unknown): never {
  if (!(error instanceof DeadlineError)) throw error;
  throw new DeadlineError(
    `It took longer than the limit of ${duration(LIMITS.validationMs)}: ` +
      'a pattern in the schema may backtrack without end.',
  );
}

/** The form has mostly just checked what Run is about to send. */
let last: { input: string; problems: Problem[] } | undefined;

export const validateInWorker: Validator = async (schema, value) => {
  const schemaText = JSON.stringify(schema);
  const input = `${schemaText}\n${JSON.stringify(value)}`;
  if (last?.input === input) return last.problems;
  const problems = await worker.run('validate', schemaText, value).catch(explain);
  last = { input, problems };
  return problems;
};

export function sampleInWorker(schema: Json): Promise<Json> {
  return worker.run('sample', schema).catch(explain);
}

export function matchInWorker(pattern: string, text: string): Promise<boolean> {
  return worker.run('matches', pattern, text);
}
