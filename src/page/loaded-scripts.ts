import { LIMITS } from '../core/base/limits.ts';
import { isLibrary } from '../core/tools/source-place.ts';
import { entriesByType, nativeFetch } from './builtins.ts';

/** The addresses of the app's scripts. The latest comes first, since it may be a hot update. */
export function loadedScripts(): string[] {
  const resources = entriesByType('resource') as PerformanceResourceTiming[];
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

/** This document's HTML, for its inline scripts. Asking the server again might have effects. */
export async function cachedHtml(url: string): Promise<string | undefined> {
  const [load] = entriesByType('navigation');
  // A service worker would get the request, and may pass it on.
  if (load?.name.split('#')[0] !== url || navigator.serviceWorker?.controller) return undefined;
  try {
    const response = await nativeFetch(url, { cache: 'only-if-cached', mode: 'same-origin' });
    const html = await response.text();
    return html.length <= LIMITS.resultSize ? html : undefined;
  } catch {
    return undefined;
  }
}
