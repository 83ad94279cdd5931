import { LIMITS } from '../../../core/base/limits.ts';
import { isTrusted, originOf } from '../../../core/base/sites.ts';
import type { FetchSource } from '../../../core/calls/source-maps/script.ts';
import { SourceMaps } from '../../../core/calls/source-maps/source-maps.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';

const ofTabs = new WeakMap<Tab, SourceMaps>();

export function sourceMapsOf(panel: Panel, tab: Tab): SourceMaps {
  if (!ofTabs.has(tab))
    ofTabs.set(tab, new SourceMaps({ host: tab.host, fetch: fetchFor(panel, tab) }));
  return ofTabs.get(tab)!;
}

/** The panel fetches scripts itself, so that the page sees no request and its CSP does not apply. */
function fetchFor(panel: Panel, tab: Tab): FetchSource {
  return async (url) => {
    const origin = originOf(url);
    if (!origin || !isTrusted(panel.services.sites.trusted.getState(), origin)) return undefined;
    // A page can name any address, so the cookies of the user's other sites stay at home.
    const isTabs = tab.host.frames().some((frame) => frame.origin === origin);
    const response = await fetch(url, {
      credentials: isTabs ? 'include' : 'omit',
      cache: 'no-cache',
      // A redirect could lead to a site that is not trusted.
      redirect: 'error',
      signal: AbortSignal.timeout(LIMITS.pendingMs),
    });
    if (!response.ok) return undefined;
    return { text: await response.text(), header: (name) => response.headers.get(name) };
  };
}
