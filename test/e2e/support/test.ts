import { test as base, expect } from 'vitest';
import { startBrowser } from './browser.ts';
import { SERVERS } from './servers.ts';
import { share } from './shared.ts';

/** Chrome draws its whole window without a GPU, so a small one is quicker. */
const NARROW = '--window-size=900,900';

/** `options` go to `startBrowser`, for a file that needs another kind of browser. */
export function testWith(options, scope = 'file') {
  const shared = share(() => startBrowser({ flags: [NARROW], ...options }));
  return base.extend({
    closeBrowser: shared.closeAfter(scope),

    /** See browser.ts. An uncaught error in a panel fails the test. */
    browser: ({ task }, provide) =>
      shared.lend(task, async (browser) => {
        await provide(browser);
        expect(browser.errors).toEqual([]);
      }),

    ...SERVERS,

    /** Trusts a URL, or HTML that `site` then serves, opens it, and opens the side panel. */
    inspect: async ({ browser, site }, provide) => {
      await provide(async (urlOrHtml) => {
        const url = /^https?:/.test(urlOrHtml) ? urlOrHtml : site.page(urlOrHtml);
        await browser.trust(new URL(url).origin);
        const page = await browser.openTab(url);
        return { page, panel: await browser.openPanel(page) };
      });
    },
  });
}

export const test = testWith({}, 'worker');
