import type { Json, Problem } from '../../core/json/value.ts';
import { matchesPattern } from '../../core/schema/pattern.ts';
import { sampleOf } from '../../core/schema/sample.ts';
import { validate } from '../../core/schema/validate.ts';
import { serveJobs } from './deadline-worker.ts';

// Compiled schemas are kept by identity, which a message does not carry.
let last: { text: string; schema: Json } | undefined;

const jobs = {
  validate(text: string, value: Json): Problem[] {
    if (last?.text !== text) last = { text, schema: JSON.parse(text) as Json };
    return validate(last.schema, value);
  },
  sample: sampleOf,
  matches: matchesPattern,
};

export type SchemaJobs = typeof jobs;

serveJobs(jobs);
