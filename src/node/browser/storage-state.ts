import type { BrowserContext, Cookie } from 'playwright-core';
import * as v from 'valibot';
import { InputError } from '../../core/base/errors.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { readJsonFile } from '../read-file.ts';
import { writeLogin } from '../write-file.ts';
import { watchRenewals, type Renewal } from './renewals.ts';
import { fillSessionStorage, type SiteStorage } from './site-storage.ts';

export interface StorageState {
  cookies: Cookie[];
  origins: SiteStorage[];
}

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
      v.looseObject({
        origin: v.string(),
        localStorage: v.optional(v.array(v.object(entry)), []),
        sessionStorage: v.optional(v.array(v.object(entry))),
      }),
    ),
    [],
  ),
});

/** Reads Playwright's file of cookies and storage, and has its tokens masked from then on. */
export async function readStorageState(path: string, masker: Masker): Promise<SavedLogin> {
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
  const state = parsed.output as unknown as StorageState;
  const databases = parsed.output.origins.flatMap(({ indexedDB }) => indexedDB ?? []);
  masker.learnLogin([
    ...state.cookies,
    ...state.origins.flatMap((each) => [...each.localStorage, ...(each.sessionStorage ?? [])]),
    { name: 'indexedDB', value: JSON.stringify(databases) },
  ]);
  return new SavedLogin(path, state, masker);
}

/** The login in a storage state. It follows each renewal, and so does its file, since the old token may work only once. */
export class SavedLogin {
  readonly #path: string;
  readonly #state: StorageState;
  readonly #masker: Masker;
  readonly #waits = new Set<() => Promise<unknown>>();
  readonly #fillers = new WeakMap<BrowserContext, (() => Promise<void>) | undefined>();

  constructor(path: string, state: StorageState, masker: Masker) {
    this.#path = path;
    this.#state = state;
    this.#masker = masker;
  }

  follow(context: BrowserContext, origins: readonly string[]): void {
    const wait = watchRenewals(context, origins, async (renewal) => {
      this.#renew(renewal);
      // A new tab has a sessionStorage of its own, which must start with the new login.
      if (this.#fillers.has(context)) await this.#fill(context);
    });
    this.#waits.add(wait);
    context.once('close', () => this.#waits.delete(wait));
  }

  /** Resolves once it has every renewal so far. A page must stay open until then. */
  settled(): Promise<unknown> {
    return Promise.all(Array.from(this.#waits, (wait) => wait()));
  }

  async restore(context: BrowserContext): Promise<void> {
    await this.settled();
    await context.setStorageState(this.#state);
    await this.#fill(context);
  }

  async #fill(context: BrowserContext): Promise<void> {
    const undo = this.#fillers.get(context);
    this.#fillers.set(context, await fillSessionStorage(context, this.#state.origins));
    await undo?.();
  }

  #renew({ cookies, stored }: Renewal): void {
    const state = this.#state;
    const before = JSON.stringify(state);
    const replaced = <T extends { name: string }>(all: T[], renewed: T[] = []): T[] =>
      all.map((old) => renewed.find(({ name }) => name === old.name) ?? old);
    const isSameCookie = (a: Cookie, b: Cookie): boolean =>
      a.name === b.name && a.domain === b.domain && a.path === b.path;
    state.cookies = [
      ...state.cookies.filter((old) => !cookies.some((each) => isSameCookie(each, old))),
      ...cookies,
    ];
    const site = state.origins.find(({ origin }) => origin === stored?.origin);
    if (site && stored) {
      site.localStorage = replaced(site.localStorage, stored.localStorage);
      site.sessionStorage &&= replaced(site.sessionStorage, stored.sessionStorage);
      site.indexedDB &&= replaced(site.indexedDB, stored.indexedDB);
    }
    this.#masker.learnLogin([
      ...cookies,
      ...(stored?.localStorage ?? []),
      ...(stored?.sessionStorage ?? []),
    ]);
    if (JSON.stringify(state) !== before && this.#path !== '-')
      writeLogin(this.#path, `${JSON.stringify(state, undefined, 2)}\n`);
  }
}
