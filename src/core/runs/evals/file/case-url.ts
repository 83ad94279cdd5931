import type { Masker } from '../../../secrets/masker.ts';
import { FILE_ORIGIN, originOf } from '../../../base/sites.ts';
import type { EvalCase } from './case.ts';
import type { ExactObject } from './exact.ts';

/** Stands in for the target, where a `url` is read before that is known. */
export const ANY_TARGET = 'http://localhost/';

/** Whether a case's `url` can name a page. */
export function isCaseUrl(url: string): boolean {
  return url.trim() !== '' && originOf(URL.parse(url, ANY_TARGET)?.href ?? '') !== undefined;
}

/** The address at which a case starts. Its `url` is read as a link on the target's page would be. */
export function startOf({ url }: Pick<EvalCase, 'url'>, target: string): string {
  return url === undefined ? target : new URL(url, target).href;
}

/**
 * A new case, with the `url` of the page on which it began. On the target's origin that is a path,
 * so that the file also runs against another host.
 */
export function startingAt(
  { name = '', ...fields }: ExactObject,
  page: string,
  target: string,
  masker: Masker,
): ExactObject {
  if (!originOf(page)) return { name, ...fields };
  return { name, url: relativeTo(target, masker.text(page)), ...fields };
}

function relativeTo(target: string, page: string): string {
  const url = new URL(page);
  url.username = url.password = '';
  if (originOf(target) !== originOf(page)) return url.href;
  if (originOf(page) === FILE_ORIGIN) {
    const folder = new URL('.', target).href;
    return url.href.startsWith(folder) ? `./${url.href.slice(folder.length)}` : url.href;
  }
  // A path that starts with two slashes would be read as a host.
  return url.pathname.startsWith('//') ? url.href : url.href.slice(url.origin.length);
}
