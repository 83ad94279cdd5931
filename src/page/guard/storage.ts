import type { StorageWrite } from '../../core/tools/trace.ts';
import { looksLikeCache, looksLikeLogin } from '../../core/calls/trace/addresses.ts';
import { apply, microtask, now } from '../builtins.ts';
import { intercept, interceptAccessor, isObject } from '../intercept.ts';
import { areaOf, cookieOf, valuesOf, writeOf } from '../trace/storage.ts';
import type { Tracer } from '../trace/tracer.ts';
import type { Blame, Guard } from './guard.ts';

// oxlint-disable-next-line typescript/unbound-method -- they are given their `this` by `apply`
const { setItem, removeItem } = Storage.prototype;

/** A renewed login is stored within this time of its request. */
const RENEWAL_MS = 5000;
const NOTHING = 'toolscope-nothing';

type Change = Pick<StorageWrite, 'area' | 'key' | 'removed'>;

/** Keeps a guarded read, or a rehearsal in the panel, from changing what a lasting profile has stored. */
export function guardStorage(guard: Guard, tracer: Tracer): void {
  const blamed = (): Blame | undefined => {
    const blame = guard.callBehind(tracer.current());
    if (guard.isSealed) return blame ?? { orders: { mode: 'rehearse', readRequests: [] } };
    return blame?.call && blame.orders.keepsStorage && blame.orders.mode === 'read'
      ? blame
      : undefined;
  };
  /** Gives whether the change must not be made. It is reported, unless it looks like a cache's. */
  const refuses = ({ area, key, removed }: Change, blame = blamed()): boolean => {
    // Writing to these loses nothing: a login that is being renewed, or a copy of the server's data.
    const isRenewal =
      (!guard.isSealed && (looksLikeLogin(key) || /cache/i.test(key))) ||
      now() - guard.renewedAt < RENEWAL_MS;
    // A rehearsal's tab is closed with its `sessionStorage`.
    if (guard.isSealed && area === 'session') return false;
    if (!blame || (isRenewal && !removed)) return false;
    const write = { ...writeOf(area, key, removed, blame.unsure), held: true };
    const isQuiet = looksLikeCache(key) || (area === 'session' && !removed);
    if (!isQuiet && blame.call) guard.tell({ type: 'held', write, call: blame.call.settings.id });
    return true;
  };
  const around = <Self>(
    object: object | undefined,
    methods: string[],
    changeOf: (args: unknown[], self: Self) => Omit<Change, 'removed'> | undefined,
    instead: (self: Self) => unknown,
  ): void => {
    for (const method of object ? methods : []) {
      const removed = /^(?:delete|clear|remove)/.test(method);
      intercept(
        object!,
        method,
        (args, proceed, self) => {
          const change = changeOf(args, self as Self);
          return change && refuses({ ...change, removed })
            ? instead(self as Self)
            : proceed(...args);
        },
        guard.isActive,
      );
    }
  };

  guardWebStorage(guard, blamed, refuses, around);
  interceptAccessor(
    Document.prototype,
    'cookie',
    'set',
    (args, proceed) =>
      refuses({ area: 'cookie', ...cookieOf(String(args[0])) }) ? undefined : proceed(...args),
    guard.isActive,
  );
  const cookieNamed = ([given]: unknown[]): Change => ({
    area: 'cookie',
    key: String(isObject(given) ? given.name : given),
  });
  around(window.CookieStore?.prototype, ['set', 'delete'], cookieNamed, async () => {});

  const storeOf = (source: IDBObjectStore | IDBIndex): IDBObjectStore =>
    source instanceof IDBIndex ? source.objectStore : source;
  // A database that is being upgraded must be left to finish that.
  const inStore = ({ name, transaction }: IDBObjectStore): Change | undefined =>
    transaction.mode === 'readwrite'
      ? { area: 'indexedDB', key: `${transaction.db.name}/${name}` }
      : undefined;
  around<IDBObjectStore>(
    IDBObjectStore.prototype,
    ['put', 'add', 'delete', 'clear'],
    (_, store) => inStore(store),
    (store) => store.get(NOTHING),
  );
  around<IDBCursor>(
    IDBCursor.prototype,
    ['update', 'delete'],
    (_, { source }) => inStore(storeOf(source)),
    ({ source }) => storeOf(source).get(NOTHING),
  );
  around<IDBFactory>(
    IDBFactory.prototype,
    ['deleteDatabase'],
    ([name]) => (name === NOTHING ? undefined : { area: 'indexedDB', key: String(name) }),
    (factory) => factory.deleteDatabase(NOTHING),
  );

  for (const api of [window.Cache, window.CacheStorage]) {
    around(
      api?.prototype,
      ['delete'],
      () => ({ area: 'cache', key: 'cache' }),
      async () => false,
    );
  }
  const inFiles = ([name]: unknown[], handle: FileSystemHandle): Change => ({
    area: 'files',
    key: typeof name === 'string' ? name : handle.name,
  });
  const forbid = (): Promise<never> =>
    Promise.reject(new DOMException('Toolscope held this write.', 'NotAllowedError'));
  around(window.FileSystemDirectoryHandle?.prototype, ['removeEntry'], inFiles, forbid);
  around(window.FileSystemFileHandle?.prototype, ['createWritable', 'remove'], inFiles, forbid);
}

function guardWebStorage(
  guard: Guard,
  blamed: () => Blame | undefined,
  refuses: (change: Change, blame?: Blame) => boolean,
  around: (
    object: object,
    methods: string[],
    changeOf: (args: unknown[], self: Storage) => Change | undefined,
    instead: () => void,
  ) => void,
): void {
  const watched = new Set<Storage>();
  // `localStorage.key = value` cannot be intercepted, so it is undone before any other code runs.
  const undoSoon = (storage: Storage, area: Change['area'], blame: Blame): void => {
    const before = valuesOf(storage);
    watched.add(storage);
    microtask(() => {
      watched.delete(storage);
      const after = valuesOf(storage);
      for (const key of new Set([...before.keys(), ...after.keys()])) {
        const value = before.get(key);
        if (value === after.get(key) || !refuses({ area, key, removed: !after.has(key) }, blame))
          continue;
        if (value === undefined) apply(removeItem, storage, [key]);
        else apply(setItem, storage, [key, value]);
      }
    });
  };
  for (const area of ['local', 'session'] as const) {
    interceptAccessor(
      window,
      `${area}Storage`,
      'get',
      (_, proceed) => {
        const storage = proceed();
        const blame = storage instanceof Storage && !watched.has(storage) && blamed();
        if (blame) undoSoon(storage, area, blame);
        return storage;
      },
      guard.isActive,
    );
  }
  around(
    Storage.prototype,
    ['setItem', 'removeItem', 'clear'],
    (args, storage) => {
      const key = args.length > 0 ? String(args[0]) : '*';
      const value = args.length > 1 ? String(args[1]) : null;
      const changes = args.length > 0 ? storage.getItem(key) !== value : storage.length > 0;
      return changes ? { area: areaOf(storage), key } : undefined;
    },
    () => {},
  );
}
