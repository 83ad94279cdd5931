import { splitWords } from '../../base/split-words.ts';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** A POST to an address that ends in one of these is let through as a search. */
export const SEARCHING: ReadonlySet<string> =
  words(`search msearch query find filter suggest suggestions autocomplete
  typeahead`);
/** These are too loose to let a request through, and only keep one that was sent from being blamed. */
const READING = words(`queries lookup list get fetch read count preview validate verify estimate
  quote calculate availability results recommendations geocode translate graphql`);
const TELEMETRY = words(`analytics telemetry metrics track tracking collect beacon log logs rum
  vitals traces ping heartbeat sentry envelope segment amplitude mixpanel posthog plausible`);
/** A POST to one of these may save an event of a calendar, but a beacon does not. */
const COUNTING = words('event events stats insights hit pixel pageview impression perf report e');
const WRITING = words(`save saved add create update delete remove set cancel submit send mark
  clear reset`);
const CACHING = words(`cache cached caches memo etag recent recently last history visited viewed
  seen timestamp expires expiry ttl token csrf xsrf sid ga gid debug`);

interface AddressWords {
  host: string[];
  path: string[];
  /** Only the last segment says what is done: `/list/7/items` adds an item. */
  action: string[];
}

/** Gives nothing for an address that names a change, whatever else it says. */
function calmWordsOf(url: string): AddressWords | undefined {
  if (!URL.canParse(url)) return undefined;
  const { hostname, pathname } = new URL(url);
  const path = splitWords(pathname);
  if (path.some((word) => WRITING.has(word))) return undefined;
  const action = splitWords(
    pathname
      .replace(/\/+$|\.(?:json|php|aspx?|do)$/g, '')
      .split('/')
      .at(-1)!,
  );
  return { host: splitWords(hostname), path, action };
}

export function isSearchAddress(url: string): boolean {
  const { path = [], action = [] } = calmWordsOf(url) ?? {};
  // Algolia's address is `/1/indexes/*/queries`. Elsewhere, a POST to `/queries` saves one.
  const last = action.at(-1) ?? '';
  return SEARCHING.has(last) || (last === 'queries' && path.includes('indexes'));
}

export function goesToAnalytics({ url, kind }: { url: string; kind?: string }): boolean {
  const { host = [], path = [] } = calmWordsOf(url) ?? {};
  const counts = (word: string): boolean => kind === 'beacon' && COUNTING.has(word);
  return [...host, ...path].some((word) => TELEMETRY.has(word) || counts(word));
}

/** Whether the address of a POST is probably that of a read or of analytics. */
export function looksHarmless(url: string): boolean {
  const { path = [], action = [] } = calmWordsOf(url) ?? {};
  return action.some(isReading) || path.includes('search') || goesToAnalytics({ url });
}

/** Whether a key in storage is probably that of a cache, of analytics or of a login's token. */
export function looksLikeCache(key: string): boolean {
  return splitWords(key).some(
    (word) => CACHING.has(word) || isReading(word) || TELEMETRY.has(word),
  );
}

/** Whether a key in storage is probably that of a login. */
export function looksLikeLogin(key: string): boolean {
  return /token|auth(?!or)|jwt|oidc|msal|[cx]srf/i.test(key);
}

function isReading(word: string): boolean {
  return SEARCHING.has(word) || READING.has(word);
}
