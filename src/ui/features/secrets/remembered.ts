import type { KeyValueStorage } from '../../services.ts';

const KEY = 'secrets';
const MOST_SECRETS = 1000;
/** The masker indexes this much of a secret, and the browser's memory for all of them is 10 MB. */
const LONGEST_SECRET = 4096;

interface Saved {
  version: 1;
  /** The oldest first. */
  known: string[];
  /** Those that the stored calls have been searched for. */
  searched: number[];
}

/** The secrets that any panel has learnt since the browser started. They are never on disk. */
export class RememberedSecrets {
  readonly loaded: Promise<void>;
  /** Hears that there are secrets for which the stored calls have not been searched. */
  onNew = (): void => {};

  readonly #memory: KeyValueStorage;
  /** Each secret, and whether the stored calls have been searched for it. */
  readonly #secrets = new Map<string, boolean>();
  #isSaving = false;

  /** `learn` gets the secrets of earlier panels, and of other windows. */
  constructor(memory: KeyValueStorage, learn: (secret: string) => void) {
    this.#memory = memory;
    const adopt = (value: unknown): void => {
      const { version, known = [], searched = [] } = (value ?? {}) as Partial<Saved>;
      if (version !== 1) return;
      const done = new Set(searched);
      for (const [at, secret] of known.entries()) {
        const was = this.#secrets.get(secret);
        this.#secrets.set(secret, was === true || done.has(at));
        if (was === undefined) learn(secret);
      }
    };
    memory.watch(KEY, adopt);
    this.loaded = memory.get(KEY).then(adopt, () => {});
  }

  add(whole: string): void {
    const secret = whole.slice(0, LONGEST_SECRET);
    if (this.#secrets.has(secret)) return;
    this.#secrets.set(secret, false);
    if (this.#secrets.size > MOST_SECRETS) this.#secrets.delete(this.#secrets.keys().next().value!);
    this.#save();
    this.onNew();
  }

  unsearched(): string[] {
    return [...this.#secrets].flatMap(([secret, isSearched]) => (isSearched ? [] : secret));
  }

  markSearched(secrets: readonly string[]): void {
    for (const secret of secrets) if (this.#secrets.has(secret)) this.#secrets.set(secret, true);
    this.#save();
  }

  /** The secrets of one call are saved together. */
  #save(): void {
    if (this.#isSaving) return;
    this.#isSaving = true;
    void this.loaded.then(() => {
      this.#isSaving = false;
      const searched = [...this.#secrets.values()].flatMap((isDone, at) => (isDone ? at : []));
      const saved: Saved = { version: 1, known: [...this.#secrets.keys()], searched };
      // This panel goes on masking them, whether or not the browser has room.
      return this.#memory.set(KEY, saved).catch(() => {});
    });
  }
}
