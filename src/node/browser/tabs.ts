import type { Browser, BrowserContext, CDPSession, Page } from 'playwright-core';
import type { FollowedPage, FollowOptions } from './followed-page.ts';
import { sendHeaders, type Headers } from './headers.ts';
import { probePages, type Probing } from './probe-pages.ts';
import type { SavedLogin } from './storage-state.ts';

export interface TabOptions extends FollowOptions {
  headers: Headers;
  headed?: boolean;
  ignoreHttpsErrors?: boolean;
  storage?: SavedLogin;
}

/** Where a session's tabs come from: a browser context of ours, or somebody else's. */
export interface Tabs {
  /** The cookies and storage are the user's own, and are never cleared. */
  sharesStorage: boolean;
  /** `close` closes no tab, so each must be closed by whoever opened it. */
  leavesTabsOpen?: boolean;
  /** Whatever must hear of a renewed login before a tab closes. */
  login?: Pick<SavedLogin, 'follow' | 'inTurn' | 'settled'>;
  newTab(): Promise<FollowedPage>;
  /** Back to the storage that the session began with, using this tab to do it. */
  resetStorage(tab: FollowedPage): Promise<void>;
  /** The same kind of tabs, with storage of their own. */
  isolated?: () => Promise<Tabs>;
  close(): Promise<void>;
}

export interface OwnContext {
  /** True where the user may have logged in: a named profile, or a window. */
  keepsStorage?: boolean;
  /** True if the whole browser is ours, and adds the headers for every tab. */
  sendsHeaders?: boolean;
  /** How another context of the browser is made. */
  newContext: () => Promise<BrowserContext>;
  close: () => Promise<void>;
}

/** Tabs in a context that we made. Every page in it gets the probe. */
export async function ownTabs(
  context: BrowserContext,
  own: OwnContext,
  options: TabOptions,
): Promise<Tabs> {
  const setting = { keepsStorage: own.keepsStorage, attended: options.headed };
  const { follow } = await probePages(context, { ...options, ...setting });
  options.storage?.follow(context, options.origins);
  await options.storage?.restore(context);
  const blank = context.pages().filter((page) => page.url() === 'about:blank');
  const isolated = async (): Promise<Tabs> => {
    const other = await own.newContext();
    return ownTabs(other, { ...own, close: () => other.close().catch(() => {}) }, options);
  };
  return {
    sharesStorage: own.keepsStorage ?? false,
    login: options.storage,
    async newTab() {
      const tab = follow(blank.pop() ?? (await context.newPage()));
      if (!own.sendsHeaders) await applyOptions(tab, options);
      return tab;
    },
    async resetStorage({ page }) {
      if (!own.keepsStorage) await clearSiteData(page, options.origins);
      await options.storage?.restore(context);
    },
    isolated: own.keepsStorage ? undefined : isolated,
    close: own.close,
  };
}

/** Tabs of our own in somebody else's context. Its other tabs are left alone, and so is its storage. */
export function guestTabs(
  context: BrowserContext,
  options: TabOptions,
  onClose?: () => Promise<void>,
): Tabs & { adopt(page: Page): Promise<FollowedPage> } {
  const probings: Probing[] = [];
  const sessions: (CDPSession | undefined)[] = [];
  const adopt = async (page: Page): Promise<FollowedPage> => {
    const probing = await probePages(page, { ...options, keepsStorage: true, attended: true });
    probings.push(probing);
    const tab = probing.follow(page);
    sessions.push(await applyOptions(tab, options));
    return tab;
  };
  return {
    sharesStorage: true,
    leavesTabsOpen: true,
    adopt,
    newTab: async () => adopt(await context.newPage()),
    resetStorage: async () => {},
    async close() {
      await Promise.allSettled([
        ...probings.map((probing) => probing.remove()),
        ...sessions.map(async (session) => session?.detach()),
      ]);
      await onClose?.();
    },
  };
}

/** For a browser that is all ours, so that workers and pop-ups send the headers too. */
export async function sendHeadersEverywhere(
  browser: Browser,
  { headers, origins }: TabOptions,
): Promise<void> {
  if (headers.length === 0) return;
  await sendHeaders(await browser.newBrowserCDPSession(), headers, (origin) =>
    origins.includes(origin ?? ''),
  );
}

/** Applies the headers and the certificate option to one tab, until the session is detached. */
async function applyOptions(
  tab: FollowedPage,
  options: TabOptions,
): Promise<CDPSession | undefined> {
  const { headers, ignoreHttpsErrors } = options;
  if (headers.length === 0 && !ignoreHttpsErrors) return undefined;
  const session = await tab.page.context().newCDPSession(tab.page);
  if (ignoreHttpsErrors)
    await session.send('Security.setIgnoreCertificateErrors', { ignore: true });
  if (headers.length > 0)
    await sendHeaders(session, headers, (origin) => options.origins.includes(origin ?? ''));
  return session;
}

export async function clearSiteData(page: Page, origins: string[]): Promise<void> {
  await page.context().clearCookies();
  const session = await page.context().newCDPSession(page);
  for (const origin of origins) {
    await session.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' });
  }
  await session.detach();
}
