import { resolve } from 'node:path';
import { closePage } from '../../../src/node/browser/close-page.ts';
import { LoadedExtension } from '../../../src/node/browser/extension.ts';
import { findChrome } from '../../../src/node/browser/find-chrome.ts';
import { launchChrome } from '../../../src/node/browser/launch.ts';
import { anyPortPatternOf, patternOf } from '../../../src/core/base/sites.ts';

// Without this, Playwright takes no notice of a side panel.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = '1';

export const DIST = resolve(import.meta.dirname, '../../../dist');

/** No test may reach beyond this machine, whatever address it is given. */
export const OFFLINE =
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

/** Real Chromium with the built extension, as shipped. */
export async function startBrowser({ webMcp = true, profile, flags = [], path, headed } = {}) {
  const context = await launchChrome({
    chrome: await findChrome(),
    profile,
    headed,
    sandbox: false,
    flags: [
      ...LoadedExtension.FLAGS,
      ...(webMcp ? [] : ['--enable-features=']),
      '--password-store=basic',
      '--use-mock-keychain',
      OFFLINE,
      ...flags,
    ],
  });
  context.setDefaultTimeout(20_000);
  const extension = await LoadedExtension.load(context, path ?? resolve(DIST, 'extension'));
  let [spare] = context.pages();
  /** Uncaught errors of the extension's own pages. */
  const errors = [];
  const isPanel = (page) => page.url().includes(extension.id) && page.url().endsWith('.html');
  context.on('weberror', (failure) => {
    if (failure.page() && isPanel(failure.page())) errors.push(failure.error());
  });

  // A toolbar click is lost until the service worker has said that it opens the panel.
  await extension.evaluate(
    spare,
    `(async () => {
      while (!(await chrome.sidePanel.getPanelBehavior()).openPanelOnActionClick) {
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    })()`,
  );

  const approved = new Set();
  /** Approving is slow, so it is done once for all ports of a host. It grants nothing by itself. */
  async function preapprove(...origins) {
    const patterns = origins.map(anyPortPatternOf).filter((pattern) => !approved.has(pattern));
    if (patterns.length > 0) await extension.preapprove(spare, patterns);
    for (const pattern of patterns) approved.add(pattern);
  }

  return {
    context,
    extension,
    errors,
    /** Trusts origins without the panel. */
    async trust(...origins) {
      await preapprove(...origins);
      await extension.grant(spare, origins.map(patternOf));
    },
    /** Lets a later click on Trust succeed, for the hosts of these origins or match patterns. */
    preapprove,
    /** Evaluates an expression with the extension's `chrome`. */
    evaluate: (expression) => extension.evaluate(spare, expression),

    async openTab(url) {
      const page = await context.newPage();
      await page.goto(url);
      return page;
    },

    /** Clicks the toolbar button, and gives the real side panel of that page's window. */
    async openPanel(page) {
      const opened = context.waitForEvent('page', async (candidate) => {
        await candidate.waitForURL((url) => url.href !== 'about:blank', { waitUntil: 'commit' });
        return isPanel(candidate);
      });
      await page.bringToFront();
      await extension.clickToolbar(page);
      return opened;
    },

    async closePanel(panel) {
      const closed = panel.waitForEvent('close');
      await panel.evaluate(() => window.close()).catch(() => {});
      await closed;
    },

    /** As an update does. Chrome closes the extension's pages. */
    async reloadExtension() {
      const restarted = context.waitForEvent('serviceworker');
      const earlier = spare;
      spare = await context.newPage();
      await extension.evaluate(earlier, 'void setTimeout(() => chrome.runtime.reload())');
      await restarted;
    },

    /** Back to a new profile's state, far sooner than a new browser. */
    async reset() {
      for (const page of context.pages().filter(isPanel)) await this.closePanel(page);
      for (const page of context.pages()) if (page !== spare) await closePage(page);
      await this.evaluate(`(async () => {
        const { origins } = await chrome.permissions.getAll();
        if (origins.length > 0) await chrome.permissions.remove({ origins });
        await chrome.storage.local.clear();
        await chrome.storage.session.remove(['secrets', 'evals', 'wording']);
        for (const { name } of await indexedDB.databases()) {
          await new Promise((resolve) => (indexedDB.deleteDatabase(name).onsuccess = resolve));
        }
      })()`);
      await context.clearCookies();
      errors.length = 0;
    },

    close: () => context.close(),
  };
}
