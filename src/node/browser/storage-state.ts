import type { BrowserContext } from 'playwright-core';
import * as v from 'valibot';
import { InputError } from '../../core/errors.ts';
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

/** A long run of the characters that tokens are made of. A theme or a language is shorter. */
const TOKEN = /^[\w.~+/=%:|-]{12,}$/;
const TOKEN_NAME = /auth|token|secret|key|sess|sid|jwt|login|csrf|xsrf/i;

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
  for (const { name, value: text } of [
    ...state.cookies,
    ...state.origins.flatMap((each) => each.localStorage),
  ]) {
    if (TOKEN_NAME.test(name) || (TOKEN.test(text) && /\d/.test(text) && /[a-z]{2}/i.test(text)))
      masker.keep(text);
  }
  return state;
}
