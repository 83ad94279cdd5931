import { chromium, type Browser, type BrowserContext } from 'playwright-core';
import { InputError, messageOf } from '../../core/base/errors.ts';
import { withoutQuery } from '../../core/base/sites.ts';
import type { TargetOptions } from '../options.ts';
import { findChrome } from './find-chrome.ts';
import type { FollowedPage } from './followed-page.ts';
import { closeChrome, launchChrome, NO_EMULATION } from './launch.ts';
import { guestTabs, ownTabs, sendHeadersEverywhere, type TabOptions, type Tabs } from './tabs.ts';

const FLAGS = [
  // Playwright loses hold of a page that comes back from that cache.
  '--disable-back-forward-cache',
  // Nobody is there to bring a tab to the front.
  '--disable-background-timer-throttling',
  '--disable-renderer-backgrounding',
];

/** Chrome asks its user to allow each connection. */
const ALLOW_MS = 120_000;

/** Launches Chrome, or connects to one that is running. */
export function startBrowser(options: TargetOptions, tabOptions: TabOptions): Promise<Tabs> {
  return options.cdp === undefined
    ? launch(options, tabOptions)
    : connect(options.cdp, options, tabOptions);
}

async function launch(options: TargetOptions, tabOptions: TabOptions): Promise<Tabs> {
  const context = await launchChrome({ ...options, chrome: await findChrome(), flags: FLAGS });
  const close = (): Promise<void> => closeChrome(context);
  try {
    const browser = context.browser()!;
    await sendHeadersEverywhere(browser, tabOptions);
    // With a storage state, the login is in that file and not in the browser.
    const keepsStorage = Boolean(options.profile ?? (options.headed && !tabOptions.storage));
    const newContext = (): Promise<BrowserContext> => contextOf(browser, options);
    return await ownTabs(
      context,
      { keepsStorage, sendsHeaders: true, newContext, close },
      tabOptions,
    );
  } catch (error) {
    await close();
    throw error;
  }
}

async function connect(
  endpoint: string,
  options: TargetOptions,
  tabOptions: TabOptions,
): Promise<Tabs> {
  const isUsers = endpoint === 'chrome';
  const address = isUsers ? 'remote-debugging://chrome' : addressOf(endpoint);
  const timeout = isUsers ? ALLOW_MS : options.loadTimeout;
  const browser = await chromium
    .connectOverCDP(address, { noDefaults: true, timeout })
    .catch((error: unknown) => {
      const advice = isUsers
        ? 'Turn on chrome://inspect/#remote-debugging in Chrome 144 or later, and allow the connection when it asks.'
        : 'Start Chrome with --remote-debugging-port and --enable-features=WebMCP.';
      const cause = messageOf(error)
        .split('\n')[0]!
        .replace(/^browserType\.\w+: /, '');
      throw new InputError(
        `Cannot connect to ${withoutQuery(endpoint)}: ${cause.replace(/\.$/, '')}. ${advice}`,
      );
    });
  const [users] = browser.contexts();
  // Playwright dismisses every dialog that nobody listens for, in the user's own tabs too.
  users!.on('dialog', () => {});
  // For a browser that was connected to, this only disconnects, and closes the contexts made here.
  const disconnect = (): Promise<void> => browser.close().catch(() => {});
  if (!tabOptions.storage) {
    const tabs = guestTabs(users!, tabOptions, disconnect);
    const newTab = async (): Promise<FollowedPage> => {
      const tab = await tabs.newTab();
      // As in a browser that we launch, only --headed leaves our tab's dialogs to the user.
      if (!options.headed) tab.page.on('dialog', (dialog) => void dialog.dismiss().catch(() => {}));
      return tab;
    };
    return { ...tabs, newTab };
  }

  // A storage state would replace the user's own cookies, so it gets a context to itself.
  const newContext = (): Promise<BrowserContext> => contextOf(browser, options);
  return ownTabs(await newContext(), { newContext, close: disconnect }, tabOptions);
}

function addressOf(endpoint: string): string {
  if (/^\d+$/.test(endpoint)) return `http://127.0.0.1:${endpoint}`;
  return endpoint.includes('://') ? endpoint : `http://${endpoint}`;
}

function contextOf(
  browser: Browser,
  { ignoreHttpsErrors }: TargetOptions,
): Promise<BrowserContext> {
  return browser.newContext({ ...NO_EMULATION, ignoreHTTPSErrors: ignoreHttpsErrors });
}
