import type { BrowserContext, Page } from 'playwright-core';
import { originOf } from '../../core/base/sites.ts';
import { copyMocks } from './guard/mocks.ts';
import { NO_EMULATION } from './launch.ts';
import { watchRenewals, type Renewal } from './renewals.ts';
import { fillStorage } from './site-storage.ts';
import type { SiteStorage, StorageState, StoredEntry } from '../stored-login.ts';
import { clearSiteData, ownTabs, type TabOptions, type Tabs } from './tabs.ts';

/** Tabs that are thrown away with all that they have stored. */
export interface CopiedTabs {
  tabs: Tabs;
  /** Gives them the cookies and storage that the original had. `tab` is the one of them that is open. */
  fill(tab: Page): Promise<void>;
}

/** The settings of a test's context that decide what its server answers. */
const SETTINGS = [
  'baseURL',
  'httpCredentials',
  'locale',
  'proxy',
  'serviceWorkers',
  'userAgent',
  'viewport',
];

/** Opens a browser context beside a page's own, with a copy of its login, storage and mocks. */
export async function copyTabs(
  page: Page,
  login: Tabs['login'],
  options: TabOptions & { cdp?: string },
): Promise<CopiedTabs> {
  const original = page.context();
  const origin = options.origins.find((trusted) => trusted === originOf(page.url()));
  const [local, session] = origin
    ? await page.evaluate(readStorage).catch((): StoredEntry[][] => [])
    : [];
  // Reading all of the user's own storage would run code in each of their tabs.
  const state: StorageState =
    options.cdp === undefined
      ? await original.storageState({ indexedDB: true })
      : {
          cookies: await original.cookies(),
          origins: origin && local ? [{ origin, localStorage: local }] : [],
        };

  const newContext = (): Promise<BrowserContext> =>
    original.browser()!.newContext(settingsOf(original, options));
  const context = await newContext();
  const givenBack = watchRenewals(context, options.origins, (renewal) => giveBack(page, renewal));
  login?.follow(context, options.origins);
  const settled = (): Promise<unknown> => Promise.all([givenBack(), login?.settled()]);
  const close = (): Promise<void> => context.close().catch(() => {});
  try {
    await copyMocks(page, context);
    if (origin) await fillStorage(context, [{ origin, localStorage: [], sessionStorage: session }]);
    const tabs = await ownTabs(context, { newContext, close }, { ...options, storage: undefined });
    return {
      tabs: {
        ...tabs,
        login: {
          follow: (...given) => login?.follow(...given),
          inTurn: (load) => login?.inTurn(load) ?? load(),
          settled,
        },
      },
      async fill(tab) {
        // A database cannot be replaced while a page or a worker that a setup started has it open.
        if (tab.url() !== 'about:blank') {
          await tab.goto('about:blank');
          await clearSiteData(tab, options.origins);
        }
        await context.setStorageState(state);
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}

function settingsOf(context: BrowserContext, { ignoreHttpsErrors }: TabOptions): object {
  const given = (Reflect.get(context, '_options') ?? {}) as Record<string, unknown>;
  const headers = given.extraHTTPHeaders as { name: string; value: string }[] | undefined;
  return {
    ...NO_EMULATION,
    ...Object.fromEntries(SETTINGS.flatMap((name) => (given[name] ? [[name, given[name]]] : []))),
    ignoreHTTPSErrors: ignoreHttpsErrors ?? given.ignoreHTTPSErrors,
    extraHTTPHeaders: Array.isArray(headers)
      ? Object.fromEntries(headers.map(({ name, value }) => [name, value]))
      : headers,
  };
}

/** A renewal may use up the original's login, so it gets the new one. */
async function giveBack(original: Page, { cookies, stored }: Renewal): Promise<void> {
  await original.context().addCookies(cookies);
  if (originOf(original.url()) === stored?.origin)
    await original.evaluate(replaceInStorage, stored!);
}

/** Runs in the page. */
function replaceInStorage(stored: SiteStorage): void {
  for (const area of ['localStorage', 'sessionStorage'] as const) {
    for (const { name, value } of stored[area] ?? [])
      if (name in window[area]) window[area].setItem(name, value);
  }
}

/** Runs in the page. */
function readStorage(): StoredEntry[][] {
  return [localStorage, sessionStorage].map((area) =>
    Object.entries<string>(area).map(([name, value]) => ({ name, value })),
  );
}
