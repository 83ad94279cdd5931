import type { TracedRequest } from './trace.ts';

/** A request that is about to leave the browser. */
export interface Outgoing extends Pick<TracedRequest, 'kind' | 'method' | 'url'> {
  body?: string;
  /** The body is a stream or an upload, and `body` only describes it. */
  isOpaque?: boolean;
  /** By their names in lower case. */
  headers: Record<string, string>;
}

/** What a held request gets in place of the server's answer. A number is an HTTP status. */
export type HeldAnswer = number | 'offline' | 'hang';

/** What becomes of a held request. */
export type Release = 'send' | HeldAnswer;

/** Apps retry a network error, and queue it for later. They give up on a refusal. */
export const REFUSED = 403;

/** Asks the user about a held write. The signal aborts when the request's page has gone. */
export type AskAboutWrite = (
  request: TracedRequest,
  signal: AbortSignal,
) => Promise<Release | 'send-as-read'>;

/** Which of a call's requests may leave the browser. */
export interface Guarding {
  /**
   * `read`: those that are known to read. `hold`: the same, for a write that the user has allowed
   * to run, so its stored data is left alone. `rehearse`: only what the page has read before.
   */
  mode: 'read' | 'hold' | 'rehearse';
  answer?: HeldAnswer;
  /** In the rehearsal of a read that is to fail: even what the page has read before is held. */
  holdsRepeats?: boolean;
  /** Without it, a held request is answered at once. */
  ask?: AskAboutWrite;
}

/** The guard of one tab, as the pipeline and a run see it. */
export interface HostGuard {
  /** The page has had a rehearsal, so nothing may be sent from it any more. */
  readonly isRehearsed: boolean;
  /** Why a rehearsal here could reach the server, if it could. */
  whyNoRehearsal(): Promise<string | undefined>;
  /** Ends a run of guarded calls. It waits a few seconds for what they put off, if they did. */
  finish(signal?: AbortSignal): Promise<void>;
  /** Gives the listener each request that a rehearsal holds, whole and not masked, and whether a call sent it. */
  onHeld(listener: (request: Outgoing, isCalls: boolean) => void): () => void;
}

export function isHeldAnswer(value: unknown): value is HeldAnswer {
  const isStatus = Number.isInteger(value) && Number(value) >= 200 && Number(value) <= 599;
  return isStatus || value === 'offline' || value === 'hang';
}
