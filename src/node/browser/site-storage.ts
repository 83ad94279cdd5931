import type { BrowserContext, Page } from 'playwright-core';
import type { SiteStorage, StoredEntry } from '../stored-login.ts';

/** Gives the storage of a page's origin, and the stores of IndexedDB that a file cannot hold. */
export function readSiteStorage(page: Page): Promise<{ stored: SiteStorage; leftOut: string[] }> {
  return page.evaluate(readInPage);
}

/**
 * Has each new tab start with an origin's `sessionStorage`, and each document with the present value
 * in the place of a `spent` one. Gives the way to end that.
 */
export async function fillStorage(
  context: BrowserContext,
  given: readonly SiteStorage[],
  spent: readonly string[] = [],
): Promise<(() => Promise<void>) | undefined> {
  const sites = given
    .filter(({ sessionStorage }) => spent.length > 0 || sessionStorage?.length)
    .map((site) => ({
      ...site,
      localStorage: spent.length > 0 ? site.localStorage : [],
      indexedDB: undefined,
    }));
  if (sites.length === 0) return undefined;
  const script = await context.addInitScript(fillInPage, { sites, spent });
  return () => script.dispose();
}

/** Runs in the page, before its scripts. */
function fillInPage({ sites, spent }: { sites: SiteStorage[]; spent: readonly string[] }): void {
  const site = sites.find(({ origin }) => origin === location.origin);
  for (const area of site ? (['localStorage', 'sessionStorage'] as const) : []) {
    const storage = window[area];
    const isNewTab = area === 'sessionStorage' && storage.length === 0;
    for (const { name, value } of site![area] ?? []) {
      if (isNewTab || spent.includes(storage.getItem(name)!)) storage.setItem(name, value);
    }
  }
}

/** Runs in the page. Playwright's own reading would open a tab for every site that was visited. */
async function readInPage(): Promise<{ stored: SiteStorage; leftOut: string[] }> {
  // A login is a record or two. A larger store is the app's data.
  const mostRecords = 200;
  const entriesOf = (area: Storage): StoredEntry[] =>
    Object.entries<string>(area).map(([name, value]) => ({ name, value }));
  const done = <T>(request: IDBRequest<T>): Promise<T> =>
    new Promise((resolve, reject) =>
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
    );
  const isJson = (value: unknown): boolean =>
    typeof value !== 'object' || value === null
      ? typeof value !== 'bigint'
      : (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) &&
        Object.values(value).every(isJson);
  const pathOf = ({ keyPath }: IDBObjectStore | IDBIndex): object =>
    Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

  const leftOut: string[] = [];
  const databases = [];
  for (const { name } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name!));
    const stores = [];
    for (const storeName of Array.from(database.objectStoreNames)) {
      const store = database.transaction(storeName).objectStore(storeName);
      const indexes = Array.from(store.indexNames, (each) => store.index(each)).map((index) => ({
        name: index.name,
        ...pathOf(index),
        multiEntry: index.multiEntry,
        unique: index.unique,
      }));
      const [keys, values] = await Promise.all([
        done(store.getAllKeys(null, mostRecords + 1)),
        done<unknown[]>(store.getAll(null, mostRecords + 1)),
      ]);
      const all = values.map((value, at) => ({
        ...(store.keyPath === null && { key: keys[at] }),
        value,
      }));
      const records = all.length > mostRecords ? [] : all.filter(isJson);
      if (records.length < all.length) leftOut.push(`${name}/${storeName}`);
      stores.push({
        name: storeName,
        ...pathOf(store),
        autoIncrement: store.autoIncrement,
        indexes,
        records,
      });
    }
    databases.push({ name: name!, version: database.version, stores });
    database.close();
  }
  const stored = {
    origin: location.origin,
    localStorage: entriesOf(localStorage),
    sessionStorage: entriesOf(sessionStorage),
    indexedDB: databases,
  };
  return { stored, leftOut };
}
