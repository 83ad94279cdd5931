import { decodePercents } from '../../secrets/escapes.ts';

// A "path" here is an address without its origin: the pathname, the query and a hash route.

/** Splitting at these puts a path's names and values at even indexes, and the delimiters between. */
const DELIMITER = /([/?&=#])/;

export const ID = ':id';

/** A fragment counts only if it looks like a hash router's, unless `isRoute` says that it is one. */
export function pathOf(url: string, isRoute = false): string {
  const { pathname, search, hash } = new URL(url);
  return pathname.replace(/^\/+/, '/') + search + (isRoute || /^#[/!]/.test(hash) ? hash : '');
}

/** The same for the usual spellings of one page: `/shop`, `/shop/`, `/shop/index.html#/`. */
export function canonical(path: string): string {
  return path
    .replace(/#!?\/?$/, '')
    .replace(/\/index\.html?(?=$|[?#])/, '/')
    .replace(/(?<=[^#!])\/(?=$|[?#])/g, '');
}

/** Drops the query, and that of a hash route too. */
export function withoutQueries(path: string): string {
  return path.replace(/\?[^#]*/g, '');
}

export function partsOf(path: string): string[] {
  return path.split(DELIMITER);
}

/** Whether a part is a path segment or a query value, and so may differ between pages of one kind. */
export function isValue(parts: readonly string[], index: number): boolean {
  return index % 2 === 0 && parts[index] !== '' && ['/', '='].includes(parts[index - 1] ?? '');
}

/** `42`, `order-7` and `a3f9c2d1` look like ids. `v2` and `oauth2` do not. */
export function looksLikeId(part: string): boolean {
  const text = decodePercents(part);
  return /^\d+(?:\.|$)|\d\d|[-_]\d/.test(text) || (text.length >= 8 && /\d/.test(text));
}

/** The path with `:id` for each value that looks like an id, or that is one of `values`. */
export function shapeOf(path: string, values: readonly string[] = []): string {
  const known = new Set(values.map((value) => value.toLowerCase()));
  const isId = (part: string): boolean =>
    looksLikeId(part) || known.has(decodePercents(part).toLowerCase());
  return partsOf(path)
    .map((part, index, parts) => (isValue(parts, index) && isId(part) ? ID : part))
    .join('');
}

/** In a pattern, a part that starts with a colon stands for any one value. */
export function matchesPattern(pattern: string, path: string): boolean {
  const [wanted, given] = [partsOf(canonical(pattern)), partsOf(canonical(path))];
  return (
    wanted.length === given.length &&
    wanted.every((part, i) => part === given[i] || (part.startsWith(':') && given[i] !== ''))
  );
}

/** Sorts `/a/2` before `/a/10`, and the same on every machine. */
export function sortByPath<T>(items: Iterable<T>, pathOfItem: (item: T) => string): T[] {
  const keyOf = (path: string): string =>
    `${path.replace(/\d+/g, (digits) => digits.padStart(20, '0')).replace(/[/?#]/g, ' $&')}\n${path}`;
  return Array.from(items, (item) => ({ item, key: keyOf(pathOfItem(item)) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ item }) => item);
}
