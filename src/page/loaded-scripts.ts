import { LIMITS } from '../core/limits.ts';
import { isLibrary } from '../core/tools/source-place.ts';

/** The addresses of the app's scripts. The latest comes first, since it may be a hot update. */
export function loadedScripts(): string[] {
  const resources = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const elements = document.querySelectorAll<HTMLScriptElement | HTMLLinkElement>(
    'script[src], link[rel=modulepreload]',
  );
  const addresses = [
    ...[...elements].map((element) => ('src' in element ? element.src : element.href)),
    ...resources.filter(({ initiatorType }) => initiatorType === 'script').map(({ name }) => name),
  ];
  return [...new Set(addresses.toReversed())]
    .filter((url) => url.length <= LIMITS.traceText && !isLibrary(url))
    .slice(0, LIMITS.scripts);
}
