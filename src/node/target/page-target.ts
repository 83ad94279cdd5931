import type { Page } from 'playwright-core';
import { originOf, parseOrigin } from '../../core/sites.ts';
import { closeChrome, closeOnSignal } from '../../cli/signals.ts';
import { findChrome } from '../browser/find-chrome.ts';
import { launchChrome } from '../browser/launch.ts';
import { probePages } from '../browser/probe-pages.ts';
import type { TargetOptions } from '../../cli/options.ts';
import { loadPage } from './load-page.ts';
import { pageUrl } from './page-url.ts';
import type { Target } from './target.ts';

const FLAGS = [
  // Playwright loses hold of a page that comes back from that cache.
  '--disable-back-forward-cache',
  // Nobody is there to bring a tab to the front.
  '--disable-background-timer-throttling',
  '--disable-renderer-backgrounding',
];

export async function open(spec: string, options: TargetOptions): Promise<Target> {
  const url = pageUrl(spec);
  const origins = [originOf(url)!, ...(options.trust ?? []).map(parseOrigin)];
  const launching = launchChrome({ ...options, chrome: await findChrome(), flags: FLAGS });
  closeOnSignal(launching);
  const context = await launching;

  try {
    const follow = await probePages(context, origins);
    let tab = follow(context.pages()[0] ?? (await context.newPage()));
    await loadPage(tab, url, options);
    return {
      kind: 'page',
      get host() {
        return tab.host;
      },
      async fresh() {
        const earlier = context.pages();
        const next = await context.newPage();
        tab = follow(next);
        await Promise.all(earlier.map((page) => page.close()));
        // With either flag, the user may have logged in.
        if (!options.profile && !options.headed) await clearSiteData(next, origins);
        await loadPage(tab, url, options);
        return tab.host;
      },
      browserFrame: (frame) => tab.frameOf(frame.id),
      close: () => closeChrome(context),
    };
  } catch (error) {
    await closeChrome(context);
    throw error;
  }
}

async function clearSiteData(page: Page, origins: string[]): Promise<void> {
  await page.context().clearCookies();
  const session = await page.context().newCDPSession(page);
  for (const origin of origins) {
    await session.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' });
  }
  await session.detach();
}
