import { InputError } from './errors.ts';

/** All local files count as this one origin, as they do in Chrome's permissions. */
export const FILE_ORIGIN = 'file://';

const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

/** `undefined` for a URL that no permission can cover, such as `chrome:` or `about:`. */
export function originOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, origin } = new URL(url);
  if (protocol === 'file:') return FILE_ORIGIN;
  return /^https?:/.test(origin) ? origin : undefined;
}

/** Adds the scheme that people leave out: http for this machine, https for the rest. */
export function withScheme(address: string): string {
  if (/^[a-z][a-z\d+.-]*:(?!\d+(?:$|[/?#]))/i.test(address)) return address;
  const local = URL.canParse(`http://${address}`) && isLoopback(`http://${address}`);
  return `${local ? 'http' : 'https'}://${address}`;
}

/** The origin of an address that a user typed. */
export function parseOrigin(address: string): string {
  const origin = /[*\s]/.test(address.trim()) ? undefined : originOf(withScheme(address.trim()));
  if (origin) return origin;
  throw new InputError(
    `"${address}" is not the address of one site. Write it like https://example.com or localhost:3000.`,
  );
}

export function isLoopback(origin: string): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(origin).hostname);
}

/** The match pattern for one origin. The port is written out: without it, all ports would match. */
export function patternOf(origin: string): string {
  if (origin === FILE_ORIGIN) return 'file:///*';
  const { protocol, hostname, port } = new URL(origin);
  return `${protocol}//${hostname}:${port || DEFAULT_PORTS[protocol]}/*`;
}

export function anyPortPatternOf(origin: string): string {
  const { protocol, hostname } = new URL(origin);
  return `${protocol}//${hostname}/*`;
}

interface PatternParts {
  scheme: string;
  host: string;
  port: string;
}

function partsOf(pattern: string): PatternParts {
  const [, scheme = '*', host = '*', port = '*'] =
    /^([^:]+):\/\/(\[[^\]]*\]|[^:/]*)(?::([^/]+))?\//.exec(pattern) ?? [];
  return { scheme, host, port };
}

/** Whether everything that the pattern `inner` matches is matched by `outer` too. */
export function covers(outer: string, inner: string): boolean {
  const [wide, narrow] = [partsOf(outer), partsOf(inner)];
  if (narrow.scheme === 'file') return wide.scheme === 'file';
  const { host } = wide;
  return (
    ['*', narrow.scheme].includes(wide.scheme) &&
    ['*', narrow.port].includes(wide.port) &&
    (host === '*' ||
      host === narrow.host ||
      (host.startsWith('*.') && `.${narrow.host}`.endsWith(host.slice(1))))
  );
}

export function isTrusted(patterns: readonly string[], origin: string): boolean {
  const exact = patternOf(origin);
  return patterns.some((pattern) => covers(pattern, exact));
}

export function describePattern(pattern: string): string {
  const { scheme, host, port } = partsOf(pattern);
  if (scheme === 'file') return 'Local files';
  if (host === '*') return scheme === '*' ? 'Every site' : `Every ${scheme} site`;
  if (port === '*') return `${scheme}://${host}, on any port`;
  return `${scheme}://${host}${port === DEFAULT_PORTS[`${scheme}:`] ? '' : `:${port}`}`;
}

/** An address as it may be shown: its login, query and fragment can all hold a password. */
export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, '').replace(/^(\w+:\/\/)[^/]*@/, '$1');
}
