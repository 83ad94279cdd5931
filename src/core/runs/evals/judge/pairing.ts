/** The expected calls that each actual call matches, by their numbers. */
type Candidates = (actual: number) => readonly number[];

/** A largest one-to-one pairing of actual calls with expected ones, grown by augmenting paths. */
export class Pairing {
  /** The actual call that each paired expected call has. */
  readonly partners: Map<number, number>;
  readonly #candidates: Candidates;

  constructor(candidates: Candidates, partners?: ReadonlyMap<number, number>) {
    this.#candidates = candidates;
    this.partners = new Map(partners);
  }

  copy(): Pairing {
    return new Pairing(this.#candidates, this.partners);
  }

  /** Pairs one more actual call, moving others if need be. False, and no change, if it cannot. */
  add(actual: number, tried: Set<number> = new Set()): boolean {
    const candidates = this.#candidates(actual);
    const place =
      candidates.find((expected) => !this.partners.has(expected)) ??
      candidates.find(
        (expected) =>
          !tried.has(expected) && this.add(this.partners.get(expected)!, tried.add(expected)),
      );
    if (place !== undefined) this.partners.set(place, actual);
    return place !== undefined;
  }
}
