import { createStore, type StoreApi } from 'zustand';
import type { KeyValueStorage } from './services.ts';

export interface StoredFormat<T> {
  key: string;
  version: number;
  initial: T;
  /** Brings the state of an earlier version up to this one. */
  migrate?: (state: unknown, version: number) => T;
}

/** It holds only choices, so it is stored as it is. Text is stored by `storedText`, which masks it. */
export interface SettingsFormat<T> extends StoredFormat<T> {
  isSettings: true;
}

export interface Stored<T> extends StoreApi<T> {
  /** Until this resolves, the store holds the initial state. */
  loaded: Promise<void>;
}

export interface Saved {
  version: number;
  /** Identifies the panel that saved it, so that a panel adopts only other windows' writes. */
  writer: string;
  state: unknown;
}

/** A store whose state is saved under a versioned key, and stays the same in every window. */
export function createStored<T extends object>(
  storage: KeyValueStorage,
  { key, version, initial, migrate }: StoredFormat<T>,
  onFailure: (error: unknown) => void,
): Stored<T> {
  const store = createStore<T>(() => initial);
  const writer = crypto.randomUUID();
  let lastAdopted = initial;

  const adopt = (value: unknown, changes: Partial<T> = {}): void => {
    const saved = value as Saved | undefined;
    if (saved && saved.version > version)
      throw new Error('They were saved by a newer version of Toolscope.');
    const state =
      saved && saved.version < version && migrate
        ? migrate(saved.state, saved.version)
        : saved?.state;
    lastAdopted = { ...initial, ...(state as T | undefined), ...changes };
    store.setState(lastAdopted, true);
  };

  const reading = storage.get(key).then((value) => {
    const changedMeanwhile = Object.entries(store.getState()).filter(
      ([field, held]) => held !== initial[field as keyof T],
    );
    adopt(value, Object.fromEntries(changedMeanwhile) as Partial<T>);
  });

  storage.watch(key, (value) => {
    if ((value as Saved | undefined)?.writer !== writer) adopt(value);
  });
  store.subscribe((state) => {
    if (state === lastAdopted) return;
    // What could not be read is not overwritten.
    reading
      .then(() => storage.set(key, { version, writer, state: store.getState() } satisfies Saved))
      .catch(onFailure);
  });
  return Object.assign(store, { loaded: reading.catch(onFailure) });
}
