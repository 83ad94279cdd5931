import type { Span } from './outline.ts';

export const MAX_MATCHES = 1000;

/** The first matches of a query in a text of any length, whatever their case. */
export function findMatches(text: string, query: string): Span[] {
  if (query === '') return [];
  const pattern = new RegExp(query.slice(0, 500).replace(/[^\w\s]/g, '\\$&'), 'gi');
  const matches: Span[] = [];
  for (const { index, 0: found } of text.matchAll(pattern)) {
    if (matches.push({ start: index, end: index + found.length }) === MAX_MATCHES) break;
  }
  return matches;
}
