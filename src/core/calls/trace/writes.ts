import { clip } from '../../base/text.ts';
import type { StorageWrite, Trace, TracedRequest } from '../../tools/trace.ts';
import { renewsLogin } from './renewal.ts';
import { goesToAnalytics, looksHarmless, looksLikeCache } from './addresses.ts';

export type Certainty = 'proof' | 'suspicion';

export interface WriteVerdict {
  certainty: Certainty;
  /** What shows it, such as `DELETE https://shop.example/orders/7`. */
  evidence: string[];
  /** The guard stopped all of it. */
  isHeld: boolean;
}

const WRITE_METHODS = ['PUT', 'PATCH', 'DELETE'];
const READ_METHODS = ['GET', 'HEAD', 'OPTIONS', 'QUERY', 'PROPFIND', 'REPORT', 'SEARCH'];
const MAX_EVIDENCE = 5;

/**
 * The one judge of whether a call wrote. A false alarm costs more than a miss, so a search by POST,
 * a GraphQL query, analytics and a cache in storage are all innocent.
 */
export function judgeWrites({ requests = [], storage = [] }: Trace = {}): WriteVerdict | undefined {
  const signs = [
    ...requests.map((each) => ({
      ...each,
      found: judgeRequest(each),
      text: requestEvidence(each),
    })),
    ...storage.map((each) => ({ ...each, found: judgeStorage(each), text: storageEvidence(each) })),
  ];
  for (const certainty of ['proof', 'suspicion'] as const) {
    const alike = signs.filter(({ found }) => found === certainty);
    const evidence = [...new Set(alike.map(({ text }) => text))].slice(0, MAX_EVIDENCE);
    if (alike.length > 0) return { certainty, evidence, isHeld: alike.every(({ held }) => held) };
  }
  return undefined;
}

export function judgeRequest(request: TracedRequest): Certainty | undefined {
  const { kind, method, url, graphql, dryRun, unsure, held } = request;
  if (request.background || request.knownRead || (dryRun && !held)) return undefined;
  if (graphql ? graphql === 'mutation' : WRITE_METHODS.includes(method)) {
    return unsure ? 'suspicion' : 'proof';
  }
  if (READ_METHODS.includes(method)) return undefined;
  // The tool may fail for want of a held request, so the user must hear of it even if it only reads.
  if (held) return goesToAnalytics(request) ? undefined : 'suspicion';
  // A socket carries questions as often as commands, and nothing that is kept tells them apart.
  if (graphql || unsure || kind === 'beacon' || kind === 'socket') return undefined;
  return looksHarmless(url) ? undefined : 'suspicion';
}

/** As `judgeRequest`, had the request left. A rehearsal also holds searches and the renewal of a login, which are no writes. */
export function judgeSent(request: TracedRequest): Certainty | undefined {
  if (renewsLogin({ ...request, body: request.requestBody })) return undefined;
  return judgeRequest({ ...request, held: undefined });
}

export function judgeStorage({ area, key, unsure, held }: StorageWrite): Certainty | undefined {
  if (held) return 'suspicion';
  if (unsure || area === 'cache' || area === 'session') return undefined;
  return looksLikeCache(key) ? undefined : 'suspicion';
}

/** Whether the guard answered for the server, so that the call's result says little of its tool. */
export function dependsOnHeld({ requests = [], storage = [] }: Trace = {}): boolean {
  const counts = (each: TracedRequest): boolean => !each.background && !isTelemetry(each);
  return requests.some((each) => each.held && counts(each)) || storage.some(({ held }) => held);
}

export function isTelemetry({ kind, url }: TracedRequest): boolean {
  return kind === 'beacon' || goesToAnalytics({ url });
}

/** The lines of `readRequests` that let through those of these held requests that may only read. */
export function readLinesOf(requests: readonly TracedRequest[], origin: string): string[] {
  const lines = new Set(requests.flatMap((request) => readLineOf(request, origin) ?? []));
  return [...lines].slice(0, MAX_EVIDENCE);
}

function readLineOf(request: TracedRequest, origin: string): string | undefined {
  const { held, kind, method, url, graphql, operation } = request;
  const mayRead = (method === 'POST' || method === 'GET') && graphql !== 'mutation';
  if (!held || !mayRead || kind === 'form' || !URL.canParse(url)) return undefined;
  if (goesToAnalytics(request)) return undefined;
  const address = new URL(url);
  const path = address.pathname.replace(/(?<=\/)(?:\d+|[\da-f-]{20,})(?=\/|$)/gi, '*');
  const place = (address.origin === origin ? '' : address.origin) + path;
  return [method, place, operation?.replace(/\s/g, '')].filter(Boolean).join(' ');
}

export function readAdvice(lines: readonly string[]): string {
  if (lines.length === 0) return '';
  const listed = lines.map((line) => JSON.stringify(clip(line, 300)));
  return `If the request only reads, allow it with "readRequests": [${listed.join(', ')}].`;
}

export function requestEvidence({ method, url, graphql, unsure, held }: TracedRequest): string {
  const what = graphql ? `a GraphQL ${graphql} to` : method;
  const remarks = [held && 'held', unsure && 'which may not be this call’s'].filter(Boolean);
  return `${what} ${clip(url, 300)}${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}`;
}

function storageEvidence({ area, key, held }: StorageWrite): string {
  return `a write to ${AREA_NAMES[area]} ${JSON.stringify(clip(key, 100))}${held ? ' (held)' : ''}`;
}

export const AREA_NAMES: Record<StorageWrite['area'], string> = {
  local: 'localStorage',
  session: 'sessionStorage',
  cookie: 'cookie',
  indexedDB: 'IndexedDB',
  cache: 'Cache Storage',
  files: 'the origin’s private files',
};
