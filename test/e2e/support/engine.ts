import { resolve } from 'node:path';
import { test as base } from 'vitest';
import { listTools } from '../../../src/core/tools/host.ts';
import { closePage } from '../../../src/node/browser/close-page.ts';
import { findChrome } from '../../../src/node/browser/find-chrome.ts';
import { launchChrome } from '../../../src/node/browser/launch.ts';
import { attachSession } from '../../../src/node/open-session.ts';
import { OFFLINE } from './browser.ts';
import { SERVERS } from './servers.ts';
import { share } from './shared.ts';

const SHIM = process.env.TOOLSCOPE_TEST_SHIM;

const shared = share(async () => {
  const flags = [OFFLINE, '--disable-back-forward-cache'];
  const context = await launchChrome({ chrome: await findChrome(), sandbox: false, flags });
  if (SHIM) await context.addInitScript({ path: resolve(`test/browsers/shim-${SHIM}.js`) });
  return {
    context,
    async reset() {
      // Chrome quits with its last tab.
      await Promise.all(context.pages().slice(1).map(closePage));
      await context.clearCookies();
    },
    close: () => context.close(),
  };
});

/** Drives a Session in this process, on one browser for each file. It needs no extension. */
export const test = base.extend({
  ...SERVERS,
  closeEngine: shared.closeAfter('file'),
  engine: ({ task }, provide) => shared.lend(task, provide),

  /**
   * Loads a URL, or HTML that `site` then serves, in a new tab, and waits until it has settled.
   * Both sites are trusted. `options` go to the Session.
   */
  open: ({ engine, site, otherSite }, provide) =>
    provide(async (urlOrHtml, options) => {
      const url = /^https?:/.test(urlOrHtml) ? urlOrHtml : site.page(urlOrHtml);
      const page = await engine.context.newPage();
      const trust = [url, site.origin, otherSite.origin];
      const session = await attachSession(page, { trust, ...options });
      await session.goto(url, { waitFor: options?.waitFor });
      const { host } = session;
      const tools = () => listTools(host.frames());
      let timeoutMs;
      const pipeline = await session.pipeline({ timeoutMs: () => timeoutMs });
      return {
        session,
        page,
        host,
        tools,
        names: () => tools().map(({ name }) => name),
        gaps: () => session.gaps().map(({ message }) => message),
        /** Starts the call at once, and gives its whole record. */
        call(name, args = {}, { timeoutMs: limit = 20_000, ...more } = {}) {
          timeoutMs = limit;
          const tool = tools().find((each) => each.name === name);
          return pipeline.call({ tool, args, caller: 'user', ...more });
        },
      };
    }),
});
