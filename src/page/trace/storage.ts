import type { StorageWrite } from '../../core/tools/trace.ts';
import { clip } from '../../core/base/text.ts';
import { apply, nativeStorage } from '../builtins.ts';
import { interceptAccessor, isObject } from '../intercept.ts';
import type { TracedCall } from './traced-call.ts';
import type { Tracer } from './tracer.ts';

const KEY_SIZE = 500;
// oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
const { getItem } = Storage.prototype;

type Note = (area: StorageWrite['area'], key: unknown, removed?: boolean) => void;

/** Traces the keys that are written to storage. Their values never leave the page. */
export function watchStorage(tracer: Tracer): void {
  const note: Note = (area, key, removed) =>
    tracer.report((call, unsure) => call.addStorage(writeOf(area, key, removed, unsure)));
  const after = (
    object: object | undefined,
    methods: string[],
    onWrite: (args: unknown[], self: never, removed: boolean) => void,
  ): void => {
    for (const method of object ? methods : []) {
      tracer.intercept(object!, method, (args, proceed, self) => {
        const result = proceed(...args);
        onWrite(args, self as never, /^(?:delete|clear)/.test(method));
        return result;
      });
    }
  };
  const noteStore = ({ name, transaction }: IDBObjectStore, removed: boolean): void =>
    note('indexedDB', `${transaction.db.name}/${name}`, removed);

  watchWebStorage(tracer, note);
  interceptAccessor(
    Document.prototype,
    'cookie',
    'set',
    (args, proceed) => {
      proceed(...args);
      const [cookie] = args;
      if (typeof cookie !== 'string') return;
      const { key, removed } = cookieOf(cookie);
      note('cookie', key, removed);
    },
    tracer.isTracing,
  );
  after(window.CookieStore?.prototype, ['set', 'delete'], ([cookie], _, removed) =>
    note('cookie', isObject(cookie) ? cookie.name : cookie, removed),
  );
  after(IDBObjectStore.prototype, ['put', 'add', 'delete', 'clear'], (_, store, removed) =>
    noteStore(store, removed),
  );
  after(IDBCursor.prototype, ['update', 'delete'], (_, { source }: IDBCursor, removed) =>
    noteStore(source instanceof IDBIndex ? source.objectStore : source, removed),
  );
  after(IDBFactory.prototype, ['deleteDatabase'], ([name]) => note('indexedDB', name, true));
  after(window.Cache?.prototype, ['put', 'add', 'addAll', 'delete'], ([given], _, removed) => {
    for (const key of [given].flat())
      note('cache', key instanceof Request ? key.url : key, removed);
  });
}

/** An area as it was when a call first used it. */
interface Snapshot {
  values: Map<string, string>;
  /** Other code has used the area since, so a change may be its doing. */
  isShared: boolean;
}

function watchWebStorage(tracer: Tracer, note: Note): void {
  const snapshots = new WeakMap<TracedCall, Map<Storage, Snapshot>>();
  const openSnapshots = (storage: Storage): Snapshot[] =>
    [...tracer.open].flatMap((call) => snapshots.get(call)?.get(storage) ?? []);
  /** A change whose cause is known must not be found again by a comparison. */
  const explain = (storage: Storage, key: string | null): void => {
    for (const snapshot of openSnapshots(storage)) {
      const value = key === null ? null : read(storage, key);
      if (key === null) snapshot.values.clear();
      else if (value === null) snapshot.values.delete(key);
      else snapshot.values.set(key, value);
    }
  };

  // `localStorage.key = value` cannot be intercepted, so a call that uses an area has it compared.
  const compareLater = (call: TracedCall, storage: Storage): Snapshot => {
    const own = snapshots.get(call) ?? new Map<Storage, Snapshot>();
    if (own.has(storage)) return own.get(storage)!;
    const snapshot = { values: valuesOf(storage), isShared: false };
    snapshots.set(call, own.set(storage, snapshot));
    call.checks.set(storage, () => {
      const values = valuesOf(storage);
      for (const key of new Set([...snapshot.values.keys(), ...values.keys()])) {
        if (values.get(key) === snapshot.values.get(key)) continue;
        const unsure = snapshot.isShared || undefined;
        call.addStorage(writeOf(areaOf(storage), key, !values.has(key), unsure));
      }
      snapshot.values = values;
    });
    return snapshot;
  };
  for (const area of ['local', 'session'] as const) {
    interceptAccessor(
      window,
      `${area}Storage`,
      'get',
      (_, proceed) => {
        const storage = proceed();
        if (!(storage instanceof Storage)) return storage;
        const owner = tracer.current();
        const [call] = owner.sure ? tracer.callsOf(owner) : [];
        const own = call && compareLater(call, storage);
        for (const snapshot of openSnapshots(storage)) snapshot.isShared ||= snapshot !== own;
        return storage;
      },
      tracer.isTracing,
    );
  }
  window.addEventListener(
    'storage',
    ({ storageArea, key }) => storageArea && explain(storageArea, key),
  );

  for (const method of ['setItem', 'removeItem', 'clear']) {
    tracer.intercept(Storage.prototype, method, (args, proceed, self) => {
      if (!(self instanceof Storage)) return proceed(...args);
      const key = method === 'clear' ? null : String(args[0]);
      const state = (): unknown => (key === null ? self.length : read(self, key));
      const before = state();
      proceed(...args);
      explain(self, key);
      if (state() !== before) note(areaOf(self), key ?? '*', method !== 'setItem');
      return undefined;
    });
  }
}

export function areaOf(storage: Storage): 'local' | 'session' {
  return storage === nativeStorage[1]!() ? 'session' : 'local';
}

function read(storage: Storage, key: string): string | null {
  return apply(getItem, storage, [key]);
}

export function valuesOf(storage: Storage): Map<string, string> {
  return new Map(Object.keys(storage).map((key) => [key, read(storage, key) ?? '']));
}

export function writeOf(
  area: StorageWrite['area'],
  key: unknown,
  removed: boolean | undefined,
  unsure: true | undefined,
): StorageWrite {
  return { area, key: clip(String(key), KEY_SIZE), removed: removed || undefined, unsure };
}

/** What an assignment to `document.cookie` changes. A cookie with no `=` has a value and no name. */
export function cookieOf(cookie: string): { key: string; removed: boolean } {
  const expires = /;\s*expires=([^;]*)/i.exec(cookie)?.[1];
  return {
    key: /^([^=;]*)=/.exec(cookie)?.[1]!.trim() ?? '',
    removed: /;\s*max-age=(?:0\b|-)/i.test(cookie) || Date.parse(expires ?? '') < Date.now(),
  };
}
