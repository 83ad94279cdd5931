import type { BrowserContext, Cookie } from 'playwright-core';
import * as v from 'valibot';
import { InputError } from '../../core/base/errors.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { readJsonFile } from '../read-file.ts';
import { writeLogin } from '../write-file.ts';
import { watchRenewals, type Renewal } from './renewals.ts';
import { fillStorage } from './site-storage.ts';
import type { StorageState } from '../stored-login.ts';

const MOST_SPENT = 50;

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
  /** By context, the way to wait for its renewals, and the way to end its filling of new documents. */
  readonly #contexts = new Map<
    BrowserContext,
    { wait: () => Promise<unknown>; unfill?: () => Promise<void> }
  >();
  /** The stored values that renewals have replaced. Another context may still have one. */
  readonly #spent: string[] = [];
  #turn?: Promise<unknown>;
  #hasRenewed = false;

  constructor(path: string, state: StorageState, masker: Masker) {
    this.#path = path;
    this.#state = state;
    this.#masker = masker;
  }

  follow(context: BrowserContext, origins: readonly string[]): void {
    const wait = watchRenewals(context, origins, async (renewal) => {
      this.#renew(renewal);
      const passOn = (each: BrowserContext): unknown[] => [
        this.#fill(each),
        each !== context && each.addCookies(renewal.cookies),
      ];
      await Promise.allSettled([...this.#contexts.keys()].flatMap(passOn));
    });
    this.#contexts.set(context, { wait });
    context.once('close', () => this.#contexts.delete(context));
  }

  /** Resolves once it has every renewal so far. A page must stay open until then. */
  settled(): Promise<unknown> {
    return Promise.all(Array.from(this.#contexts.values(), ({ wait }) => wait()));
  }

  /** Pages that load together would renew the same login. So the first loads alone, and all do if the app renews. */
  async inTurn(load: () => Promise<void>): Promise<void> {
    const earlier = this.#turn;
    const loading = Promise.resolve(earlier)
      .then(() => this.settled())
      .then(load);
    const isAlone = Promise.resolve(earlier).then(() => !earlier || this.#hasRenewed);
    this.#turn = isAlone.then(
      (alone) => alone && loading.catch(() => {}).then(() => this.settled()),
    );
    await loading;
    await this.settled();
  }

  async restore(context: BrowserContext): Promise<void> {
    await this.settled();
    await context.setStorageState(this.#state);
    await this.#fill(context);
  }

  async #fill(context: BrowserContext): Promise<void> {
    const followed = this.#contexts.get(context);
    const unfill = await fillStorage(context, this.#state.origins, this.#spent);
    await followed?.unfill?.();
    if (followed) followed.unfill = unfill;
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
    this.#hasRenewed = true;
    if (site && stored) {
      const values = (): string[] =>
        [...site.localStorage, ...(site.sessionStorage ?? [])].map(({ value }) => value);
      const old = values();
      site.localStorage = replaced(site.localStorage, stored.localStorage);
      site.sessionStorage &&= replaced(site.sessionStorage, stored.sessionStorage);
      site.indexedDB &&= replaced(site.indexedDB, stored.indexedDB);
      this.#spent.push(...old.filter((value) => !values().includes(value)));
      this.#spent.splice(0, this.#spent.length - MOST_SPENT);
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
