import * as v from 'valibot';
import { CALL_RULES, GRAPHQL_TYPES, REQUEST_KINDS, STORAGE_AREAS } from '../../tools/trace.ts';

// The shapes of trace.ts, for a probe's message and for an imported log.

/** Masking and source maps make a text longer than the probe sent it. */
const text = v.pipe(v.string(), v.maxLength(64 * 1024));
const flag = v.optional(v.boolean());
const amount = v.optional(v.pipe(v.number(), v.minValue(0)));

export const LOCATION = v.object({
  file: text,
  line: v.number(),
  column: v.number(),
  excerpt: v.optional(
    v.object({ firstLine: v.number(), lines: v.pipe(v.array(text), v.maxLength(100)) }),
  ),
});

const REQUEST = v.object({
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
  responseBody: v.optional(text),
  durationMs: amount,
  polls: amount,
  operation: v.optional(text),
  background: flag,
  unsure: flag,
});

/** A request as a probe reports it. */
export const SENT_REQUEST = v.object({ ...REQUEST.entries, sentFrom: v.optional(text) });

export const OUTGOING = v.object({
  ...v.pick(REQUEST, ['kind', 'method', 'url']).entries,
  headers: v.record(text, text),
  body: v.optional(text),
  isOpaque: flag,
});

export const REFUSAL = v.object({ name: text, reason: text });

export const PAGE_CHANGE = v.object({ added: v.array(text), removed: v.array(text) });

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
  requests: v.optional(v.array(v.object({ ...REQUEST.entries, location: v.optional(LOCATION) }))),
  errors: v.optional(v.array(TRACED_ERROR)),
  dialogs: v.optional(v.array(DIALOG)),
  storage: v.optional(v.array(STORAGE_WRITE)),
  tools: v.optional(v.object({ added: v.array(v.string()), removed: v.array(v.string()) })),
  refusals: v.optional(v.array(REFUSAL)),
  page: v.optional(PAGE_CHANGE),
  navigatedTo: v.optional(v.string()),
  notes: v.optional(v.array(text)),
});

export const CALL_FINDING = v.object({
  rule: v.picklist(CALL_RULES),
  severity: v.picklist(['error', 'warning']),
  message: text,
  held: flag,
});
