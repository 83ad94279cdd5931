import type { KeyValueStorage } from '../../src/ui/services.ts';

const { local } = chrome.storage;

// Values are kept as JSON text, since chrome.storage would sort the keys of their objects.
const read = (text: unknown): unknown => (typeof text === 'string' ? JSON.parse(text) : undefined);

export const storage: KeyValueStorage = {
  get: async (key) => read((await local.get(key))[key]),
  set: (key, value) => local.set({ [key]: JSON.stringify(value) }),
  watch(key, listener) {
    const onChanged = (changes: Record<string, chrome.storage.StorageChange>): void => {
      if (changes[key]) listener(read(changes[key].newValue));
    };
    local.onChanged.addListener(onChanged);
    return () => local.onChanged.removeListener(onChanged);
  },
};
