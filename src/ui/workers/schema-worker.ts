import type { Json, Problem } from '../../core/base/json/value.ts';
import { SCHEMA_JOBS } from '../../core/tools/schema/jobs.ts';
import { serveJobs } from './job-worker.ts';

// Compiled schemas are cached by identity, which a message loses, so the schema comes as text.
let last: { text: string; schema: Json } | undefined;

const jobs = {
  ...SCHEMA_JOBS,
  validate(text: string, value: Json): Problem[] {
    if (last?.text !== text) last = { text, schema: JSON.parse(text) as Json };
    return SCHEMA_JOBS.validate(last.schema, value);
  },
};

export type SchemaWorkerJobs = typeof jobs;

serveJobs(jobs);
