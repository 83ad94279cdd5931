import { isWatched, onWatchedChange } from '../attention.ts';
import {
  apply,
  defineProperty,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  nextTask,
  setTimer,
} from '../builtins.ts';
import { intercept, type Interceptor } from '../intercept.ts';
import { loaded } from '../lifecycle.ts';
import type { LookUp } from './look-ups.ts';

export interface InstallWatcher {
  hasNative: boolean;
  isContext(object: unknown): boolean;
  /** The page may have installed a `modelContext`, or changed one. */
  onInstall(): void;
  /** The page looked for `modelContext`: on `navigator` in vain, or on `document` with success. */
  onLookUp(kind: LookUp): void;
  /** False while the probe itself looks for it. */
  isPageLooking(): boolean;
}

/** A framework registers its first tools within this time of the page's load. */
const STARTING_MS = 2000;

const DEFINERS = [
  [Object, 'defineProperty'],
  [Object, 'defineProperties'],
  [Reflect, 'defineProperty'],
] as const;

/**
 * Tells the moment that a page installs a `modelContext` of its own, before it can register with
 * it. A setter would be simpler, but would make `'modelContext' in navigator` true.
 */
export function watchInstall(watcher: InstallWatcher): void {
  const homes: unknown[] = [document, Document.prototype, navigator, Navigator.prototype];
  const onDefine: Interceptor = (args, proceed) => {
    const result = proceed(...args);
    if (homes.includes(args[0]) || watcher.isContext(args[0])) watcher.onInstall();
    return result;
  };
  let isStarting = true;
  let hasJustLooked = false;
  const wrapDefiners = switched(() =>
    DEFINERS.map(([object, name]) => intercept(object, name, onDefine)),
  );
  const setTraps = switched(() => [
    trapMissing(Navigator.prototype, (isRead) => onLookUp(isRead ? 'navigator' : 'asked'), watcher),
    ...(watcher.hasNative ? [] : [trapMissing(Document.prototype, () => onLookUp(), watcher)]),
  ]);
  const update = (): void => {
    wrapDefiners(isWatched() || hasJustLooked);
    setTraps(isWatched() || isStarting);
  };
  // Bundles define thousands of properties. A polyfill first looks whether it is needed.
  const onLookUp = (kind?: LookUp): void => {
    if (!watcher.isPageLooking()) return;
    if (kind) watcher.onLookUp(kind);
    if (hasJustLooked) return;
    hasJustLooked = true;
    update();
    void nextTask().then(() => ((hasJustLooked = false), update()));
  };
  void loaded().then(() => setTimer(() => ((isStarting = false), update()), STARTING_MS));
  onWatchedChange(update);
  update();
  if (!watcher.hasNative) return;

  // oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
  const getter = getOwnPropertyDescriptor(Document.prototype, 'modelContext')!.get!;
  const get = new Proxy(getter, {
    apply: (target, self) => (onLookUp('document'), apply(target, self, []) as unknown),
  });
  defineProperty(Document.prototype, 'modelContext', { get });
}

/** Gives a switch for some changes. `make` gives the ways to undo them. */
function switched(make: () => (() => void)[]): (isOn: boolean) => void {
  let undo: (() => void)[] | undefined;
  return (isOn) => {
    if (!isOn) undo?.forEach((step) => step());
    undo = isOn ? (undo ?? make()) : undefined;
  };
}

/** Using a property that does not exist walks the whole prototype chain, and so meets these traps. */
function trapMissing(
  prototype: object,
  onMiss: (isRead: boolean) => void,
  watcher: InstallWatcher,
): () => void {
  const parent = getPrototypeOf(prototype)!;
  const note = (key: string | symbol, isRead = false): unknown =>
    key === 'modelContext' && onMiss(isRead);
  const traps: ProxyHandler<object> = {
    has: (target, key) => (note(key), Reflect.has(target, key)),
    get: (target, key, receiver) => (
      note(key, true),
      Reflect.get(target, key, receiver) as unknown
    ),
    set(target, key, value, receiver) {
      const done = Reflect.set(target, key, value, receiver);
      if (key === 'modelContext') watcher.onInstall();
      return done;
    },
    getPrototypeOf: () => parent,
  };
  Reflect.setPrototypeOf(prototype, new Proxy(parent, traps));
  return () => void Reflect.setPrototypeOf(prototype, parent);
}
