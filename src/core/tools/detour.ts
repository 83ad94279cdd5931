import { withoutQuery } from '../base/sites.ts';

/** The part of an address that names a page: its path, and a hash route, without any query. */
export function routeOf({ pathname, hash }: URL): string {
  // Servers add or drop a last slash, `index.html` and `.html` without changing the page.
  const path = pathname.replace(/(?:\/index)?\.html?$/, '').replace(/\/+$/, '');
  const route = /^#!?(\/[^?]*)/.exec(hash)?.[1]?.replace(/\/+$/, '');
  return route ? `${path || '/'}#${route}` : path || '/';
}

/** Is the same for two addresses of one page. A query counts, since `?project=7` may choose the data. */
export function placeOfPage(url: string): string {
  if (!URL.canParse(url)) return url;
  const address = new URL(url);
  return address.origin + routeOf(address) + address.search + (/#.*(\?.*)/.exec(url)?.[1] ?? '');
}

/** The gap of a load that ended on another page than the one asked for, as a login redirect does. */
export function describeDetour(
  asked: string,
  landed: string,
  redirectsTo?: string,
): string | undefined {
  const [from, to] = [new URL(asked), new URL(landed)];
  const expected = redirectsTo === undefined ? from : new URL(redirectsTo, from);
  if (to.origin === expected.origin && routeOf(to) === routeOf(expected)) return undefined;
  const shown = (url: URL): string => (url.origin === from.origin ? '' : url.origin) + routeOf(url);
  const instead = redirectsTo === undefined ? '' : `, not on ${shown(expected)}`;
  return (
    `${withoutQuery(asked)}${/#.*/.exec(routeOf(from))?.[0] ?? ''} ended on ${shown(to)}${instead}, ` +
    'so these are the tools of that page. If it asks for a login, that is missing or has expired.'
  );
}
