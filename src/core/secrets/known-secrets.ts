import { DISTINCTIVE_LENGTH } from './arguments.ts';
import { SEARCHED_LENGTH, SecretSet } from './secret-set.ts';

/** The spellings in one generation of recent secrets. A secret has about four. */
const GENERATION_SIZE = 4000;
const MOST_CALLS = 50;

interface Options {
  /** It also knows all that this one does. */
  parent?: KnownSecrets;
  /** What it learns, its parent learns too. */
  shares?: boolean;
  onLearn?: (secret: string) => void;
}

/** What one masker has learnt. Only a scope, which has a parent, keeps short secrets or forgets none. */
export class KnownSecrets {
  readonly #options: Options;
  readonly #kept = new SecretSet();
  #recent: SecretSet[] = [];
  /** The secrets that are too short to search for. */
  readonly #tiny = new Set<string>();
  /** Values that have a secret's name, and that a schema or the user has declared not secret. */
  readonly #harmless = new Set<string>();
  readonly #byCall = new Map<string, string[]>();

  constructor(options: Options) {
    this.#options = options;
  }

  get isScope(): boolean {
    return this.#options.parent !== undefined;
  }

  get root(): KnownSecrets {
    return this.#options.parent?.root ?? this;
  }

  get hasTiny(): boolean {
    return this.#tiny.size > 0 || this.#options.parent?.hasTiny === true;
  }

  isTiny(value: string): boolean {
    return this.#tiny.has(value) || this.#options.parent?.isTiny(value) === true;
  }

  isHarmless(value: string): boolean {
    return this.#harmless.has(value) || this.#options.parent?.isHarmless(value) === true;
  }

  sets(): SecretSet[] {
    const own = [this.#kept, ...this.#recent].filter(({ size }) => size > 0);
    return [...own, ...(this.#options.parent?.sets() ?? [])];
  }

  keep(secret: string): void {
    this.#kept.add(secret);
  }

  add(secret: string): void {
    const { parent, shares, onLearn } = this.#options;
    if (parent) {
      if (secret.length < SEARCHED_LENGTH) this.#tiny.add(secret);
      else this.#kept.add(secret);
      if (shares) parent.add(secret);
    } else if (secret.length >= DISTINCTIVE_LENGTH) {
      const [newest] = this.#recent;
      if (!newest) this.#recent = [new SecretSet()];
      else if (newest.size >= GENERATION_SIZE) this.#recent = [new SecretSet(), newest];
      this.#recent[0]!.add(secret);
      onLearn?.(secret);
    }
  }

  addHarmless(value: string): void {
    if (this.isScope) this.#harmless.add(value);
  }

  addToCall(id: string, secret: string): void {
    if (this.#options.parent) return this.#options.parent.addToCall(id, secret);
    this.#byCall.set(id, [...new Set([...this.ofCall(id), secret])]);
    if (this.#byCall.size > MOST_CALLS) this.#byCall.delete(this.#byCall.keys().next().value!);
  }

  ofCall(id: string): readonly string[] {
    return this.#options.parent?.ofCall(id) ?? this.#byCall.get(id) ?? [];
  }
}
