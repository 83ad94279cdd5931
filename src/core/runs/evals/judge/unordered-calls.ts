import type { ExpectedCall } from '../file/case.ts';
import type { MatchTable } from './match-table.ts';
import type { Pairing } from './pairing.ts';

/**
 * Matches actual calls with expected ones in any order. If one pairing covers every actual call and
 * another covers every required call, then a third covers both (the Mendelsohn-Dulmage theorem), so
 * there is no need to try each order.
 */
export class UnorderedCalls {
  readonly #all: Pairing;
  readonly #required: Pairing;
  #unmet: number;

  static of(calls: readonly ExpectedCall[], table: MatchTable): UnorderedCalls {
    const required = calls.filter(({ optional }) => !optional);
    return new UnorderedCalls(table.pairing(calls), table.pairing(required), required.length);
  }

  private constructor(all: Pairing, required: Pairing, unmet: number) {
    this.#all = all;
    this.#required = required;
    this.#unmet = unmet;
  }

  /** Whether every required call has been made. */
  get isMet(): boolean {
    return this.#unmet === 0;
  }

  get taken(): number[] {
    return [...this.#all.partners.values()];
  }

  /**
   * Pairs the call at this position. Returns false and changes nothing if no expected call is left.
   */
  take(position: number): boolean {
    if (!this.#all.add(position)) return false;
    if (!this.isMet && this.#required.add(position)) this.#unmet--;
    return true;
  }

  copy(): UnorderedCalls {
    return new UnorderedCalls(this.#all.copy(), this.#required.copy(), this.#unmet);
  }
}
