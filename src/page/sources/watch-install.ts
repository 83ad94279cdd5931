import { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } from '../builtins.ts';
import { intercept } from '../intercept.ts';

export interface InstallWatcher {
  hasNative: boolean;
  isContext(object: unknown): boolean;
  /** The page may have installed a `modelContext`, or changed one. */
  onInstall(): void;
  /** The page looked for `modelContext`: on `navigator` in vain, or on `document` with success. */
  onLookUp(home: 'navigator' | 'document'): void;
}

/**
 * Tells the moment that a page installs a `modelContext` of its own, before it can register with
 * it. A setter would be simpler, but would make `'modelContext' in navigator` true.
 */
export function watchInstall(watcher: InstallWatcher): void {
  const homes: unknown[] = [document, Document.prototype, navigator, Navigator.prototype];
  const definers = [
    [Object, 'defineProperty'],
    [Object, 'defineProperties'],
    [Reflect, 'defineProperty'],
  ] as const;
  for (const [object, method] of definers) {
    intercept(object, method, (args, proceed) => {
      const result = proceed(...args);
      if (homes.includes(args[0]) || watcher.isContext(args[0])) watcher.onInstall();
      return result;
    });
  }

  const onSet: ProxyHandler<object> = {
    set(target, key, value, receiver) {
      const done = Reflect.set(target, key, value, receiver);
      if (key === 'modelContext') watcher.onInstall();
      return done;
    },
  };
  const noteMiss = (key: string | symbol): void => {
    if (key === 'modelContext') watcher.onLookUp('navigator');
  };
  trapMissing(Navigator.prototype, {
    ...onSet,
    has: (target, key) => (noteMiss(key), Reflect.has(target, key)),
    get: (target, key, receiver) => (noteMiss(key), Reflect.get(target, key, receiver) as unknown),
  });
  if (!watcher.hasNative) return trapMissing(Document.prototype, onSet);

  // oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
  const getter = getOwnPropertyDescriptor(Document.prototype, 'modelContext')!.get!;
  const get = new Proxy(getter, {
    apply: (target, self) => (watcher.onLookUp('document'), apply(target, self, []) as unknown),
  });
  defineProperty(Document.prototype, 'modelContext', { get });
}

/** Using a property that does not exist walks the whole prototype chain, and so meets these traps. */
function trapMissing(prototype: object, traps: ProxyHandler<object>): void {
  const parent = getPrototypeOf(prototype)!;
  Reflect.setPrototypeOf(prototype, new Proxy(parent, { ...traps, getPrototypeOf: () => parent }));
}
