import type { KeyValueStorage } from '../../src/ui/services.ts';

/** Storage over a plain object, which keeps only what JSON can carry, as the real one does. */
export function fakeStorage(disk = {}): KeyValueStorage {
  const watchers = new Set();
  return {
    get: async (key) => structuredClone(disk[key]),
    async set(key, value) {
      disk[key] = JSON.parse(JSON.stringify(value));
      for (const watcher of watchers) watcher(key);
    },
    watch(watched, listener) {
      const watcher = (key) => key === watched && listener(structuredClone(disk[key]));
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
  };
}
