import { withoutQuery } from '../sites.ts';
import { clip } from '../wording.ts';
import type { StorageWrite, Trace, TracedRequest } from '../tools/trace.ts';

export type Certainty = 'proof' | 'suspicion';

export interface WriteVerdict {
  certainty: Certainty;
  /** What shows it, such as `DELETE https://shop.example/orders/7`. */
  evidence: string[];
}

const WRITE_METHODS = ['PUT', 'PATCH', 'DELETE'];
const READ_METHODS = ['GET', 'HEAD', 'OPTIONS', 'QUERY', 'PROPFIND', 'REPORT', 'SEARCH'];
const MAX_EVIDENCE = 5;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));
const READING = words(`search msearch query queries find lookup filter list get fetch read suggest
  suggestions autocomplete typeahead count preview validate verify estimate quote calculate
  availability results recommendations geocode translate graphql`);
const TELEMETRY = words(`analytics telemetry metrics track tracking collect beacon log logs rum
  vitals traces ping heartbeat sentry envelope segment amplitude mixpanel posthog plausible`);
const WRITING = words(`save saved add create update delete remove set cancel submit send mark
  clear reset`);
const CACHING = words(`cache cached caches memo etag recent recently last history visited viewed
  seen timestamp expires expiry ttl token csrf xsrf sid ga gid debug`);

/**
 * The one judge of whether a call wrote. A false alarm costs more than a miss, so a search by POST,
 * a GraphQL query, analytics and a cache in storage are all innocent.
 */
export function judgeWrites({ requests = [], storage = [] }: Trace = {}): WriteVerdict | undefined {
  const signs = [
    ...requests.map((each) => ({ found: judgeRequest(each), text: requestEvidence(each) })),
    ...storage.map((each) => ({ found: judgeStorage(each), text: storageEvidence(each) })),
  ];
  for (const certainty of ['proof', 'suspicion'] as const) {
    const evidence = new Set(
      signs.filter(({ found }) => found === certainty).map(({ text }) => text),
    );
    if (evidence.size > 0) return { certainty, evidence: [...evidence].slice(0, MAX_EVIDENCE) };
  }
  return undefined;
}

export function judgeRequest(request: TracedRequest): Certainty | undefined {
  const { kind, method, graphql, dryRun, unsure } = request;
  if (dryRun) return undefined;
  if (graphql ? graphql === 'mutation' : WRITE_METHODS.includes(method)) {
    return unsure ? 'suspicion' : 'proof';
  }
  // A socket carries questions as often as commands, and nothing that is kept tells them apart.
  if (graphql || unsure || kind === 'beacon' || kind === 'socket') return undefined;
  return READ_METHODS.includes(method) || looksHarmless(request.url) ? undefined : 'suspicion';
}

function judgeStorage({ area, key, unsure }: StorageWrite): Certainty | undefined {
  if (unsure || area === 'cache' || area === 'session') return undefined;
  const isCache = wordsOf(key).some(
    (word) => CACHING.has(word) || READING.has(word) || TELEMETRY.has(word),
  );
  return isCache ? undefined : 'suspicion';
}

export function isTelemetry({ kind, url }: TracedRequest): boolean {
  if (kind === 'beacon' || !URL.canParse(url)) return kind === 'beacon';
  const { hostname, pathname } = new URL(url);
  return wordsOf(hostname + pathname).some((word) => TELEMETRY.has(word));
}

/** Whether the address of a POST is that of a search or of analytics. */
function looksHarmless(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { hostname, pathname } = new URL(url);
  const path = wordsOf(pathname);
  if (path.some((word) => WRITING.has(word))) return false;
  // Only the last segment says what is done: `/list/7/items` adds an item.
  const action = wordsOf(pathname.replace(/\/+$/, '').split('/').at(-1)!);
  return (
    action.some((word) => READING.has(word)) ||
    path.includes('search') ||
    [...wordsOf(hostname), ...path].some((word) => TELEMETRY.has(word))
  );
}

function wordsOf(text: string): string[] {
  return text
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z]+/);
}

function requestEvidence({ method, url, graphql, unsure }: TracedRequest): string {
  const what = graphql ? `a GraphQL ${graphql} to` : method;
  return `${what} ${clip(withoutQuery(url), 200)}${unsure ? ' (which may not be this call’s)' : ''}`;
}

function storageEvidence({ area, key }: StorageWrite): string {
  return `a write to ${AREA_NAMES[area]} ${JSON.stringify(clip(key, 100))}`;
}

export const AREA_NAMES: Record<StorageWrite['area'], string> = {
  local: 'localStorage',
  session: 'sessionStorage',
  cookie: 'cookie',
  indexedDB: 'IndexedDB',
  cache: 'Cache Storage',
};
