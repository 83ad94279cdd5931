import { microtask } from '../builtins.ts';

/** `document`: it read the API. `asked`: it asked whether `navigator` has one. `navigator`: it read that. */
export type LookUp = 'document' | 'asked' | 'navigator';

/** Tells code that needs the removed API from code that only falls back on it. */
export class LookUps {
  readonly #onChange: () => void;
  /** What the code that is running now has looked up. */
  readonly #together = new Set<LookUp>();
  #hasAskedAlone = false;
  #hasReadAlone = false;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get missedOldApi(): boolean {
    return this.#hasAskedAlone || this.#hasReadAlone;
  }

  note(kind: LookUp): void {
    if (this.#together.size === 0) microtask(() => this.#judge());
    this.#together.add(kind);
  }

  #judge(): void {
    const together = this.#together;
    // `'modelContext' in document` cannot be seen, so a later use of the API excuses the question.
    if (together.has('document')) this.#hasAskedAlone = false;
    else if (together.has('navigator')) this.#hasReadAlone = true;
    else this.#hasAskedAlone = true;
    together.clear();
    this.#onChange();
  }
}
