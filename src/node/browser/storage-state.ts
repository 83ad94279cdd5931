import type { BrowserContext } from 'playwright-core';
import * as v from 'valibot';
import { InputError } from '../../core/base/errors.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { readJsonFile } from '../read-file.ts';

export type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>;

const entry = { name: v.string(), value: v.string() };
const STATE = v.looseObject({
  cookies: v.optional(
    v.array(
      v.looseObject({
        ...entry,
        domain: v.string(),
        path: v.optional(v.string(), '/'),
        expires: v.optional(v.number(), -1),
      }),
    ),
    [],
  ),
  origins: v.optional(
    v.array(
      v.looseObject({ origin: v.string(), localStorage: v.optional(v.array(v.object(entry)), []) }),
    ),
    [],
  ),
});

/** Reads Playwright's file of cookies and storage, and has its tokens masked from then on. */
export async function readStorageState(path: string, masker: Masker): Promise<StorageState> {
  const { value } = await readJsonFile(path);
  const parsed = v.safeParse(STATE, value);
  const hasEither = ['cookies', 'origins'].some((key) =>
    Object.hasOwn(Object(value) as object, key),
  );
  if (!parsed.success || !hasEither) {
    const at = hasEither && parsed.issues && v.getDotPath(parsed.issues[0]);
    throw new InputError(
      `${path} is not a storage state${at ? `: "${at}" is missing or of the wrong type` : ''}. ` +
        'Write one with `toolscope open --save-storage`, or with Playwright.',
    );
  }
  const state = parsed.output as StorageState;
  const databases = parsed.output.origins.flatMap(({ indexedDB }) => indexedDB ?? []);
  masker.learnLogin([
    ...state.cookies,
    ...state.origins.flatMap((each) => each.localStorage),
    { name: 'indexedDB', value: JSON.stringify(databases) },
  ]);
  return state;
}
