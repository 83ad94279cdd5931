import type { KeyValueStorage } from '../../src/ui/services.ts';

// Values are kept as JSON text, since chrome.storage would sort the keys of their objects.
const read = (text: unknown): unknown => (typeof text === 'string' ? JSON.parse(text) : undefined);

export function storageIn(area: chrome.storage.StorageArea): KeyValueStorage {
  return {
    get: async (key) => read((await area.get(key))[key]),
    set: (key, value) => area.set({ [key]: JSON.stringify(value) }),
    watch(key, listener) {
      const onChanged = (changes: Record<string, chrome.storage.StorageChange>): void => {
        if (changes[key]) listener(read(changes[key].newValue));
      };
      area.onChanged.addListener(onChanged);
      return () => area.onChanged.removeListener(onChanged);
    },
  };
}
