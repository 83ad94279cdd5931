import type { BrowserContext, Page } from 'playwright-core';
import { renewsLogin } from '../../core/calls/trace/renewal.ts';
import { HELD_HEADER, splitMark } from '../../core/calls/guard/outgoing.ts';
import { originOf } from '../../core/base/sites.ts';
import { looksLikeLogin } from '../../core/calls/trace/addresses.ts';
import { copyMocks } from './guard/mocks.ts';
import { NO_EMULATION } from './launch.ts';
import type { StorageState } from './storage-state.ts';
import { ownTabs, type TabOptions, type Tabs } from './tabs.ts';

/** Tabs that are thrown away with all that they have stored. */
export interface CopiedTabs {
  tabs: Tabs;
  /** Gives them the cookies and storage that the original had. */
  fill(): Promise<void>;
}

const TOKEN = /[\w.~+/=-]{16,}/g;

type Entries = [name: string, value: string][];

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
  options: TabOptions & { cdp?: string },
): Promise<CopiedTabs> {
  const original = page.context();
  const origin = options.origins.find((trusted) => trusted === originOf(page.url()));
  const [local, session] = origin
    ? await page.evaluate(readStorage).catch((): Entries[] => [])
    : [];
  // Reading all of the user's own storage would run code in each of their tabs.
  const state: StorageState =
    options.cdp === undefined
      ? await original.storageState({ indexedDB: true })
      : {
          cookies: await original.cookies(),
          origins:
            origin && local
              ? [{ origin, localStorage: local.map(([name, value]) => ({ name, value })) }]
              : [],
        };

  const newContext = (): Promise<BrowserContext> =>
    original.browser()!.newContext(settingsOf(original, options));
  const context = await newContext();
  const close = giveBackLogin(context, page, origin);
  try {
    await copyMocks(page, context);
    if (session?.length)
      await context.addInitScript(fillSessionStorage, { origin, entries: session });
    const tabs = await ownTabs(context, { newContext, close }, { ...options, storage: undefined });
    return { tabs, fill: () => context.setStorageState(state) };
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

/** A renewal may use up the original's login, so it gets the new one. Gives the way to close the copy. */
function giveBackLogin(
  copy: BrowserContext,
  original: Page,
  origin: string | undefined,
): () => Promise<void> {
  const renewals: Promise<[cookies: string[], body: string]>[] = [];
  copy.on('response', (response) => {
    const request = response.request();
    const line = { method: request.method(), url: splitMark(request.url()).url };
    const isRenewal = renewsLogin({
      ...line,
      body: request.postData() ?? '',
    });
    if (!isRenewal || !response.ok() || response.headers()[HELD_HEADER]) return;
    renewals.push(
      Promise.all([response.headerValues('set-cookie'), response.text()]).catch(() => [[], '']),
    );
  });
  const giveBack = async (): Promise<void> => {
    const answers = await Promise.all(renewals);
    const names = answers.flatMap(([lines]) => lines.map((line) => line.split('=')[0]!.trim()));
    const tokens = answers.flatMap(([, body]) => body.match(TOKEN) ?? []);
    const cookies = (await copy.cookies()).filter(({ name }) => names.includes(name));
    await original.context().addCookies(cookies);
    const stored = (await copy.storageState()).origins.find((each) => each.origin === origin);
    // What the page made of a made-up answer must not replace a real login.
    const isReal = (value: string): boolean => tokens.some((token) => value.includes(token));
    const logins =
      stored?.localStorage.filter(({ name, value }) => looksLikeLogin(name) && isReal(value)) ?? [];
    if (originOf(original.url()) === origin) await original.evaluate(replaceInStorage, logins);
  };
  return async () => {
    if (renewals.length > 0) await giveBack().catch(() => {});
    await copy.close().catch(() => {});
  };
}

/** Runs in the page. */
function replaceInStorage(entries: { name: string; value: string }[]): void {
  for (const { name, value } of entries)
    if (name in localStorage) localStorage.setItem(name, value);
}

/** Runs in the page. */
function readStorage(): Entries[] {
  return [localStorage, sessionStorage].map((area) => Object.entries<string>(area));
}

/** Runs in the page, before its scripts. */
function fillSessionStorage({ origin, entries }: { origin?: string; entries: Entries }): void {
  if (location.origin !== origin || sessionStorage.length > 0) return;
  for (const [name, value] of entries) sessionStorage.setItem(name, value);
}
