import { sketch } from '../../core/calls/thrown.ts';
import { LIMITS } from '../../core/base/limits.ts';
import { valuesOfCookies } from '../../core/secrets/login.ts';
import { isLoginName } from '../../core/secrets/names.ts';
import type { StoredValue } from '../../core/tools/host.ts';
import { apply, nativeStorage, setTimer } from '../builtins.ts';
import { valuesOf } from '../trace/storage.ts';

/* oxlint-disable typescript/unbound-method -- they are given their `this` by `apply` */
const { open } = IDBFactory.prototype;
const { transaction } = IDBDatabase.prototype;
/* oxlint-enable typescript/unbound-method */

/** A store with more records holds the app's data, unless its name says that it holds a login. */
const MOST_RECORDS = 50;
/** A database that another tab is upgrading does not open. */
const DATABASE_MS = 500;

/** The document's cookies and stored values. A frame with no origin of its own has none. */
export async function storedValues(): Promise<StoredValue[]> {
  const found: StoredValue[] = [];
  try {
    found.push(...valuesOfCookies(document.cookie));
    for (const area of nativeStorage) {
      for (const [name, value] of valuesOf(area())) found.push({ name, value, mayBeData: true });
    }
    const reading = readDatabases(found);
    await Promise.race([reading, new Promise((resolve) => setTimer(resolve, DATABASE_MS))]);
  } catch {}
  return found
    .filter(({ name, value }) => Math.max(name.length, value.length) <= LIMITS.errorSize)
    .sort((a, b) => Number(isLoginName(b.name)) - Number(isLoginName(a.name)))
    .slice(0, LIMITS.storedValues);
}

async function readDatabases(found: StoredValue[]): Promise<void> {
  const databases = await indexedDB.databases();
  await Promise.allSettled(databases.map(({ name }) => readDatabase(name!, found)));
}

async function readDatabase(name: string, found: StoredValue[]): Promise<void> {
  const opening = apply(open, indexedDB, [name]) as IDBOpenDBRequest;
  // It was deleted just now, and must not be made again.
  opening.onupgradeneeded = () => opening.transaction!.abort();
  const database = await resultOf(opening);
  try {
    const names = [...database.objectStoreNames];
    const reading = apply(transaction, database, [names]) as IDBTransaction;
    const readStore = async (storeName: string): Promise<void> => {
      const store = reading.objectStore(storeName);
      const place = `${name}/${storeName}`;
      if ((await resultOf(store.count())) > MOST_RECORDS && !isLoginName(place)) return;
      const [keys, records] = await Promise.all([
        resultOf(store.getAllKeys(null, MOST_RECORDS)),
        resultOf<unknown[]>(store.getAll(null, MOST_RECORDS)),
      ]);
      for (const [at, record] of records.entries()) {
        found.push({
          name: `${place}/${sketch(keys[at])}`,
          value: sketch(record),
          mayBeData: true,
        });
      }
    };
    await Promise.all(names.map(readStore));
  } finally {
    database.close();
  }
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error!);
  });
}
