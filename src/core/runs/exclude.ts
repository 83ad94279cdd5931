import { matchesGlob } from '../base/glob.ts';
import { pathOf, withoutQueries } from './contract/paths.ts';

/**
 * A pattern that starts with `/` covers that path, as a hash route too, and all below it. Any other
 * may be anywhere in the path. `*` stands for any text.
 */
export function isExcluded(path: string, exclude: readonly string[]): boolean {
  const hashRoute = /#!?(\/.*)/.exec(path)?.[1] ?? '';
  return exclude.some((pattern) => {
    if (!pattern.startsWith('/')) return matchesGlob(`*${pattern}*`, path);
    const base = pattern.replace(/\/$/, '');
    return [path, withoutQueries(path), hashRoute, withoutQueries(hashRoute)].some(
      (each) => each !== '' && ['', '/*', '#*'].some((rest) => matchesGlob(base + rest, each)),
    );
  });
}

export function isExcludedTool(name: string, exclude: readonly string[] = []): boolean {
  return exclude.some((pattern) => matchesGlob(pattern, name));
}

/** Whether a page's tools get no made-up call. A pattern that may be a tool's name does not count. */
export function isExcludedPage(url: string, exclude: readonly string[] = []): boolean {
  const paths = exclude.filter((pattern) => pattern.startsWith('/'));
  return URL.canParse(url) && isExcluded(pathOf(url, true), paths);
}
