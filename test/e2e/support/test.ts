import { resolve } from 'node:path';
import { test as base, expect } from 'vitest';
import { serveFolder } from '../../../src/cli/commands/open/serve.ts';
import { DIST, startBrowser } from './browser.ts';
import { startSite } from './site.ts';

const siteFixture = async ({}, provide) => {
  const site = await startSite();
  await provide(site);
  site.close();
};

/** `options` go to `startBrowser`, for a file that needs another kind of browser. */
export function testWith(options) {
  return base.extend({
    sharedBrowser: [
      async ({}, provide) => {
        const browser = await startBrowser(options);
        await provide(browser);
        await browser.close();
      },
      { scope: 'file' },
    ],

    /** See browser.ts. An uncaught error in a panel fails the test. */
    browser: async ({ sharedBrowser }, provide) => {
      await provide(sharedBrowser);
      const errors = [...sharedBrowser.errors];
      await sharedBrowser.reset();
      expect(errors).toEqual([]);
    },

    site: siteFixture,
    otherSite: siteFixture,

    /** The origin of the built playground. */
    playground: async ({}, provide) => {
      const { origin, server } = await serveFolder(resolve(DIST, 'playground'));
      await provide(origin);
      server.closeAllConnections();
      server.close();
    },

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

export const test = testWith({});
