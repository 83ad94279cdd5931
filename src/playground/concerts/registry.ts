import { createRegistry } from 'toolscope/kit';

export const { defineTool, expose } = createRegistry({
  capabilities: ['concerts:read', 'tickets:buy'],
  rules: { 'name-namespaced': 'off' },
  // The shop has several documents, and a key must outlive the one that used it.
  store: {
    get: (key) => sessionStorage.getItem(`key ${key}`),
    set: (key, answer) => sessionStorage.setItem(`key ${key}`, answer),
  },
});
