import { createStore, type StoreApi } from 'zustand';
import type { Tab } from './services.ts';

export type TabState<T> = (tab: Tab) => StoreApi<T>;

/** Keeps one value for each browser tab, in memory, until the tab or the panel closes. */
export function tabState<T>(initial: T): TabState<T> {
  const stores = new WeakMap<Tab, StoreApi<T>>();
  return (tab) => {
    const store = stores.get(tab) ?? createStore<T>(() => initial);
    stores.set(tab, store);
    return store;
  };
}
