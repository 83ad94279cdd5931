import * as v from 'valibot';
import { CALL_RULES, GRAPHQL_TYPES, REQUEST_KINDS, STORAGE_AREAS } from '../tools/trace.ts';

// The shapes of trace.ts, for a probe's message and for an imported log.

/** Masking and source maps make a text longer than the probe sent it. */
const text = v.pipe(v.string(), v.maxLength(64 * 1024));
const flag = v.optional(v.boolean());

export const REQUEST = v.object({
  kind: v.picklist(REQUEST_KINDS),
  method: text,
  url: text,
  status: v.optional(v.number()),
  failure: v.optional(v.picklist(['failed', 'aborted'])),
  pending: flag,
  graphql: v.optional(v.picklist(GRAPHQL_TYPES)),
  dryRun: flag,
  knownRead: flag,
  held: flag,
  requestBody: v.optional(text),
  operation: v.optional(text),
  background: flag,
  unsure: flag,
});

export const TRACED_ERROR = v.object({
  kind: v.picklist(['console', 'uncaught']),
  message: text,
  stack: v.optional(text),
  unsure: flag,
});

export const DIALOG = v.object({
  type: v.picklist(['alert', 'confirm', 'prompt']),
  message: text,
  answer: v.optional(v.nullable(v.union([v.boolean(), text]))),
  unsure: flag,
});

export const STORAGE_WRITE = v.object({
  area: v.picklist(STORAGE_AREAS),
  key: text,
  removed: flag,
  held: flag,
  unsure: flag,
});

export const TRACE = v.object({
  requests: v.optional(v.array(REQUEST)),
  errors: v.optional(v.array(TRACED_ERROR)),
  dialogs: v.optional(v.array(DIALOG)),
  storage: v.optional(v.array(STORAGE_WRITE)),
  tools: v.optional(v.object({ added: v.array(v.string()), removed: v.array(v.string()) })),
  navigatedTo: v.optional(v.string()),
  notes: v.optional(v.array(text)),
});

export const CALL_FINDING = v.object({
  rule: v.picklist(CALL_RULES),
  severity: v.picklist(['error', 'warning']),
  message: text,
  held: flag,
});
