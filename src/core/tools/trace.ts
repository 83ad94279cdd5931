import type { SourcePlace } from './source-place.ts';

export const REQUEST_KINDS = ['fetch', 'xhr', 'beacon', 'form', 'socket'] as const;
export const GRAPHQL_TYPES = ['query', 'mutation', 'subscription'] as const;
export const STORAGE_AREAS = ['local', 'session', 'cookie', 'indexedDB', 'cache', 'files'] as const;

interface Attributed {
  /** It happened during the call, but something else in the page may have caused it. */
  unsure?: boolean;
}

export interface TracedRequest extends Attributed {
  kind: (typeof REQUEST_KINDS)[number];
  /** An HTTP method, or `SEND` for a socket message. */
  method: string;
  url: string;
  /** Absent where the page is never told, as for a beacon, or where no answer has come. */
  status?: number;
  /** Why no answer came. */
  failure?: 'failed' | 'aborted';
  /** It had not been answered when the trace was taken. */
  pending?: boolean;
  /** The type of the GraphQL operation that it carries. */
  graphql?: (typeof GRAPHQL_TYPES)[number];
  /** It tells the server that it is a dry run. */
  dryRun?: boolean;
  /** A POST that is known only to read, although its address does not show that. */
  knownRead?: boolean;
  /** It never left the browser. Its status is the one that the guard answered with. */
  held?: boolean;
  /** What was sent, as text. A stream, an upload or binary data is only described. */
  requestBody?: string;
  /** What came back. It is stored and reported only for a request that failed. */
  responseBody?: string;
  /** From sending it until the headers of its answer came. */
  durationMs?: number;
  /** The line of the app that sent it. */
  location?: SourcePlace;
  /** The stack from which `location` is found. It never reaches a record. */
  sentFrom?: string;
  /** The call left a poll running, and this entry stands for so many of its requests. */
  polls?: number;
  /** For a held request: the name of its GraphQL operation. */
  operation?: string;
  /** For a held request: nothing ties it to the call, so it is probably the page's own. */
  background?: boolean;
}

/** What is known of a request once it has been answered. */
export type Answered = Pick<TracedRequest, 'status' | 'responseBody' | 'durationMs'>;

export interface TracedError extends Attributed {
  kind: 'console' | 'uncaught';
  message: string;
  stack?: string;
}

/** An `alert`, `confirm` or `prompt` that a call opened, and what the page got back. */
export interface Dialog extends Attributed {
  type: 'alert' | 'confirm' | 'prompt';
  message: string;
  answer?: boolean | string | null;
}

export interface StorageWrite extends Attributed {
  area: (typeof STORAGE_AREAS)[number];
  /** For IndexedDB, `database/store`. `*` stands for the whole area. */
  key: string;
  removed?: boolean;
  /** The guard refused it, or undid it. */
  held?: boolean;
}

/** The visible text that a call added to its page, and that which it removed. */
export interface PageChange {
  added: string[];
  removed: string[];
}

/**
 * What a call did besides returning. It holds no headers or stored values. Empty parts are absent,
 * and so is whatever is known to be the work of the page itself or of another call.
 */
export interface Trace {
  requests?: TracedRequest[];
  errors?: TracedError[];
  dialogs?: Dialog[];
  storage?: StorageWrite[];
  tools?: { added: string[]; removed: string[] };
  /** The registrations that the browser refused. */
  refusals?: { name: string; reason: string }[];
  /** It is present and empty only for a write that changed nothing in the page. */
  page?: PageChange;
  navigatedTo?: string;
  /** Why the trace may be incomplete or uncertain. */
  notes?: string[];
}

export const CALL_RULES = [
  'read-writes',
  'dry-run-writes',
  'hidden-failure',
  'output-mismatch',
] as const;

/** A way in which one call broke what its tool declares. The rules are those of `check`. */
export interface CallFinding {
  rule: (typeof CALL_RULES)[number];
  severity: 'error' | 'warning';
  message: string;
  /** The guard stopped the write that it is about. */
  held?: boolean;
}

/** The finding that a read wrote, or tried to. */
export function readWriteAmong(findings: CallFinding[] | undefined): CallFinding | undefined {
  return findings?.find(({ rule }) => rule === 'read-writes');
}

export function hasFailed({ status = 0, failure }: TracedRequest): boolean {
  return status >= 400 || failure === 'failed';
}
