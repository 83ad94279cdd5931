import {
  openDB,
  type DBSchema,
  type IDBPDatabase,
  type IDBPTransaction,
  type StoreNames,
} from 'idb';
import {
  requestsOfRow,
  unpack,
  upgradeLine,
  type LogRow,
  type PackedCall,
} from '../../../core/calls/log/entry.ts';
import type { Masked } from '../../../core/secrets/masked.ts';
import type { LogChange } from '../../../core/calls/log/rows.ts';
import { sendingOfVersion1 } from '../../../core/calls/log/version-1.ts';

export interface LogLimits {
  logCalls: number;
  logSize: number;
}

export interface StoredChange extends LogChange {
  /** How many calls the limits have pushed out since the log was last cleared. */
  dropped: number;
  /** Counts the changes of all windows, so that each can tell when it has missed one. */
  revision: number;
}

interface Totals {
  calls: number;
  size: number;
  dropped: number;
  revision: number;
}

interface LogSchema extends DBSchema {
  rows: { key: string; value: LogRow; indexes: { startedAt: number } };
  lines: { key: string; value: Masked };
  totals: { key: 'totals'; value: Totals };
}

const STORES = ['rows', 'lines', 'totals'] as const;
const NONE: Totals = { calls: 0, size: 0, dropped: 0, revision: 0 };

/** The log in IndexedDB. Each change is one transaction, so windows can share it. */
export class LogDatabase {
  readonly #limits: LogLimits;
  #connection?: Promise<IDBPDatabase<LogSchema>>;

  constructor(limits: LogLimits) {
    this.#limits = limits;
  }

  /** Adds, completes or updates calls, skips others that it has, and drops the oldest past a limit. */
  async add(calls: readonly PackedCall[]): Promise<StoredChange> {
    const transaction = (await this.#open()).transaction(STORES, 'readwrite');
    const rows = transaction.objectStore('rows');
    const lines = transaction.objectStore('lines');
    const write = async (): Promise<StoredChange> => {
      const [before = NONE, known] = await Promise.all([
        transaction.objectStore('totals').get('totals'),
        Promise.all(calls.map(({ row }) => rows.get(row.id))),
      ]);
      const isWritten = calls.map(({ isUpdate }, index) =>
        isUpdate ? known[index] : !known[index] || known[index].owner,
      );
      const fresh = calls.filter((_, index) => isWritten[index]);
      await Promise.all(fresh.flatMap(({ row, line }) => [rows.put(row), lines.put(line, row.id)]));

      const revision = before.revision + 1;
      let { calls: held, size, dropped } = before;
      for (const { row } of fresh) [held, size] = [held + 1, size + row.size];
      for (const [index, row] of known.entries()) {
        if (row && isWritten[index]) [held, size] = [held - 1, size - row.size];
      }
      const removed: string[] = [];
      while (held > this.#limits.logCalls || size > this.#limits.logSize) {
        const oldest = (await rows.index('startedAt').get(IDBKeyRange.lowerBound(-Infinity)))!;
        await Promise.all([rows.delete(oldest.id), lines.delete(oldest.id)]);
        removed.push(oldest.id);
        [held, size, dropped] = [held - 1, size - oldest.size, dropped + 1];
      }
      await transaction
        .objectStore('totals')
        .put({ calls: held, size, dropped, revision }, 'totals');
      return { added: fresh.map(({ row }) => row), removed, dropped, revision };
    };
    const written = write().catch((error: unknown) => {
      // A request that throws, unlike one that fails, would let the others be committed.
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const [change] = await Promise.all([written, transaction.done]);
    return change;
  }

  /** Every row, oldest first. */
  async list(): Promise<StoredChange> {
    const transaction = (await this.#open()).transaction(['rows', 'totals']);
    const [added, { dropped, revision } = NONE] = await Promise.all([
      transaction.objectStore('rows').index('startedAt').getAll(),
      transaction.objectStore('totals').get('totals'),
    ]);
    return { added, removed: [], dropped, revision };
  }

  async lines(ids: readonly string[]): Promise<(Masked | undefined)[]> {
    const { store } = (await this.#open()).transaction('lines');
    const lines = await Promise.all(ids.map((id) => store.get(id)));
    return lines.map((line) => line && upgradeLine(line));
  }

  async clear(): Promise<StoredChange> {
    const transaction = (await this.#open()).transaction(STORES, 'readwrite');
    const totals = transaction.objectStore('totals');
    const revision = ((await totals.get('totals')) ?? NONE).revision + 1;
    const [removed] = await Promise.all([
      transaction.objectStore('rows').getAllKeys(),
      transaction.objectStore('rows').clear(),
      transaction.objectStore('lines').clear(),
      totals.put({ ...NONE, revision }, 'totals'),
      transaction.done,
    ]);
    return { added: [], removed, dropped: 0, revision };
  }

  /** A connection that failed or was closed is opened again for the next request. */
  async #open(): Promise<IDBPDatabase<LogSchema>> {
    const forget = (): void => (this.#connection = undefined);
    this.#connection ??= openDB<LogSchema>('toolscope-log', 3, {
      upgrade(database, version, _wanted, transaction) {
        // A failure aborts the transaction, and so rejects the connection.
        if (version > 0) return void upgradeRows(transaction, version).catch(() => {});
        database.createObjectStore('rows', { keyPath: 'id' }).createIndex('startedAt', 'startedAt');
        database.createObjectStore('lines');
        database.createObjectStore('totals');
      },
      blocking(_version, _wanted, event) {
        (event.target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    });
    this.#connection.catch(forget);
    return this.#connection;
  }
}

/** Version 2 added whether a call was sent to each row, and version 3 its requests. */
async function upgradeRows(
  transaction: IDBPTransaction<LogSchema, StoreNames<LogSchema>[], 'versionchange'>,
  version: number,
): Promise<void> {
  const [rows, lines] = [transaction.objectStore('rows'), transaction.objectStore('lines')];
  for (const row of await rows.getAll()) {
    const line = await lines.get(row.id);
    const requests = line?.includes('"requests":') ? requestsOfRow(unpack(line)) : {};
    await rows.put({
      ...row,
      ...(version === 1 && sendingOfVersion1(row, row.answer)),
      ...requests,
    });
  }
}
