import { matchesGlob } from '../../base/glob.ts';
import { operationsOf } from '../trace/describe-request.ts';
import type { Outgoing } from './outgoing.ts';

/** A method, a path or a whole address, and perhaps the names of GraphQL operations. */
export const READ_LINE = /^(GET|POST) ((?:https?:\/\/[^\s/]+)?\/[^\s?#]*)(?: (\w+(?:,\w+)*))?$/;

/** Whether a line of `readRequests` covers a request. A path alone is one on any origin. */
export function isAllowedRead(request: Outgoing, lines: readonly string[]): boolean {
  if (lines.length === 0 || !URL.canParse(request.url)) return false;
  const { origin, pathname } = new URL(request.url);
  const operations = lines.flatMap((line) => {
    const [, method, place, names = '*'] = READ_LINE.exec(line) ?? [];
    const isHere =
      method === request.method &&
      matchesGlob(place!, (place![0] === '/' ? '' : origin) + pathname);
    return isHere ? names.split(',') : [];
  });
  // One part of a batch must not carry another through.
  const parts = operationsOf(request.body);
  return (
    operations.includes('*') ||
    (parts.length > 0 && parts.every(({ name }) => name && operations.includes(name)))
  );
}
