import type { Masker } from '../../../core/secrets/masker.ts';
import type { Panel } from '../../panel.ts';
import type { KeyValueStorage } from '../../services.ts';
import { createStored, type Saved, type Stored, type StoredFormat } from '../../stored.ts';
import { loadMasker } from './masker.ts';

/** A format that holds what a user, a page or a model has said. */
export interface TextFormat<T> extends StoredFormat<T> {
  /** Gives what may be on disk. */
  mask: (state: T, masker: Masker) => T;
  /** It is the user's own work, so the whole of it is kept in memory until the browser quits. */
  keepsWhole?: boolean;
}

interface SavedText extends Saved {
  /** It has masks, and memory has the whole state under the same id. */
  wholeId?: string;
}

/** A store whose state is whole in the panel, and masked on disk. */
export function storedText<T extends object>(panel: Panel, format: TextFormat<T>): Stored<T> {
  return createStored(maskingStorage(panel, format), format, panel.onFailureOf(format.key));
}

/** Masks what is on disk again, where `isExposed` finds a secret in it. */
export async function maskStoredAgain<T>(
  panel: Panel,
  format: TextFormat<T>,
  isExposed: (text: string) => boolean,
): Promise<void> {
  const storage = maskingStorage(panel, format);
  const onDisk = (await panel.services.storage.get(format.key)) as SavedText | undefined;
  if (!onDisk || onDisk.version > format.version || !isExposed(JSON.stringify(onDisk.state)))
    return;
  const { state, version, writer } = (await storage.get(format.key)) as Saved;
  const current =
    version < format.version && format.migrate ? format.migrate(state, version) : state;
  await storage.set(format.key, {
    version: format.version,
    writer,
    state: { ...format.initial, ...(current as T) },
  });
}

function maskingStorage<T>(panel: Panel, { mask, keepsWhole }: TextFormat<T>): KeyValueStorage {
  const { storage, memory } = panel.services;
  const restored = async (key: string, value: unknown): Promise<unknown> => {
    const { wholeId } = (value ?? {}) as SavedText;
    const whole = wholeId && ((await memory.get(key)) as SavedText | undefined);
    return whole && whole.wholeId === wholeId ? whole : value;
  };
  let masker: Masker | undefined;
  return {
    async get(key) {
      masker = await loadMasker(panel);
      return restored(key, await storage.get(key));
    },
    // Nothing is awaited before the write, since the panel may be closing. A read always comes first.
    async set(key, value) {
      const saved = value as Saved;
      const state = mask(saved.state as T, masker!);
      const hasMasks = keepsWhole && JSON.stringify(state) !== JSON.stringify(saved.state);
      const wholeId = hasMasks ? crypto.randomUUID() : undefined;
      await Promise.all([
        wholeId && memory.set(key, { ...saved, wholeId }),
        storage.set(key, { ...saved, state, wholeId }),
      ]);
    },
    watch: (key, listener) =>
      storage.watch(key, (value) =>
        (value as SavedText | undefined)?.wholeId
          ? void restored(key, value).then(listener)
          : listener(value),
      ),
  };
}

/** For data that was masked as it was made: masks the secrets that have become known since. */
export function maskKnown<T>(state: T, masker: Masker): T {
  return JSON.parse(masker.output(JSON.stringify(state))) as T;
}
