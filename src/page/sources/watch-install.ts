import { getPrototypeOf } from '../builtins.ts';
import { intercept } from '../intercept.ts';

/**
 * Tells the moment that a page installs a `modelContext` of its own, before it can register with
 * it. A setter would be simpler, but would make `'modelContext' in navigator` true.
 */
export function watchInstall(onInstall: () => void, { hasNative }: { hasNative: boolean }): void {
  const homes: unknown[] = [document, Document.prototype, navigator, Navigator.prototype];
  const definers = [
    [Object, 'defineProperty'],
    [Object, 'defineProperties'],
    [Reflect, 'defineProperty'],
  ] as const;
  for (const [object, method] of definers) {
    intercept(object, method, (args, proceed) => {
      const result = proceed(...args);
      if (homes.includes(args[0])) onInstall();
      return result;
    });
  }

  // An assignment to a property that does not exist yet walks the whole prototype chain.
  for (const prototype of hasNative
    ? [Navigator.prototype]
    : [Navigator.prototype, Document.prototype]) {
    const parent = getPrototypeOf(prototype)!;
    const trap = new Proxy(parent, {
      getPrototypeOf: () => parent,
      set(target, key, value, receiver) {
        const done = Reflect.set(target, key, value, receiver);
        if (key === 'modelContext') onInstall();
        return done;
      },
    });
    Reflect.setPrototypeOf(prototype, trap);
  }
}
