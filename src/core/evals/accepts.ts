import { callsOf, type Expectation, type ExpectedCall, type ExpectedGroup } from './case.ts';
import { EVAL_LIMITS } from './limits.ts';
import type { MatchTable } from './match-table.ts';
import type { Pairing } from './pairing.ts';

/**
 * The made calls that some plain expected calls have taken so far, in any order. Where one pairing
 * places every made call and another every required call, a third does both (Mendelsohn and
 * Dulmage), so no order is ever tried.
 */
interface Pool {
  all: Pairing;
  required: Pairing;
  unmet: number;
}

/** Groups that match the same calls, so that it does not matter which of them goes first. */
interface Kind {
  group: ExpectedGroup;
  amount: number;
}

/** Whether the made calls, all of them, are one of the sequences that the expectation allows. */
export function accepts(expected: ExpectedGroup, table: MatchTable): boolean {
  let pool: Pool | undefined = emptyPool(callsOf(expected), table);
  for (const position of table.made.keys()) pool &&= taking(pool, position);
  // Most failures are a missing or a stray call, which no order can mend.
  return pool?.unmet === 0 && new Search(table).ends(expected, 0).has(table.made.length);
}

class Search {
  readonly #table: MatchTable;
  readonly #known = new Map<Expectation, Set<number>[]>();
  #orderings = 0;

  constructor(table: MatchTable) {
    this.#table = table;
  }

  /** Each position at which the expectation can end, having taken every call from `start` on. */
  ends(expected: Expectation, start: number): ReadonlySet<number> {
    if (!this.#known.has(expected)) this.#known.set(expected, []);
    return (this.#known.get(expected)![start] ??= this.#findEnds(expected, start));
  }

  #findEnds(expected: Expectation, start: number): Set<number> {
    if (expected.kind === 'call') {
      const ends = new Set(expected.optional ? [start] : []);
      return this.#table.positionsOf(expected).has(start) ? ends.add(start + 1) : ends;
    }
    if (expected.kind === 'unordered') return this.#unorderedEnds(expected, start);
    return expected.members.reduce(
      (starts, member) => new Set([...starts].flatMap((from) => [...this.ends(member, from)])),
      new Set([start]),
    );
  }

  /** At each position, either the plain members take the call, or one of the groups begins. */
  #unorderedEnds({ members }: ExpectedGroup, start: number): Set<number> {
    const kinds = this.#kindsOf(members.filter((member) => member.kind !== 'call'));
    const mayBeEmpty = kinds.map(({ group }) => callsOf(group).every((call) => call.optional));
    const plain = members.filter((member) => member.kind === 'call');
    const ends = new Set<number>();
    const seen = new Set<string>();

    const visit = (position: number, left: number[], pool: Pool): void => {
      if (kinds.length > 0 && !this.#isNew(seen, position, left, pool)) return;
      if (pool.unmet === 0 && left.every((amount, kind) => amount === 0 || mayBeEmpty[kind])) {
        ends.add(position);
      }
      const grown = taking(pool, position);
      if (grown) visit(position + 1, left, grown);
      for (const [kind, amount] of left.entries()) {
        if (amount === 0) continue;
        for (const end of this.ends(kinds[kind]!.group, position)) {
          if (end > position) visit(end, left.with(kind, amount - 1), pool);
        }
      }
    };
    const amounts = kinds.map(({ amount }) => amount);
    visit(start, amounts, emptyPool(plain, this.#table));
    return ends;
  }

  #isNew(seen: Set<string>, position: number, left: number[], pool: Pool): boolean {
    const taken = [...pool.all.partners.values()].map((each) => this.#table.likenessOf(each));
    const state = `${position} ${left.join()} ${taken.sort((a, b) => a - b).join()}`;
    if (seen.has(state)) return false;
    if (++this.#orderings > EVAL_LIMITS.orderings) {
      throw new Error(
        'The groups inside an unordered group match the same calls in too many ways. ' +
          'Give them arguments that tell them apart.',
      );
    }
    seen.add(state);
    return true;
  }

  #kindsOf(groups: ExpectedGroup[]): Kind[] {
    const shapeOf = (each: Expectation): unknown =>
      each.kind === 'call'
        ? [each.optional, ...this.#table.positionsOf(each)]
        : [each.kind, ...each.members.map(shapeOf)];
    const kinds = new Map<string, Kind>();
    for (const group of groups) {
      const shape = JSON.stringify(shapeOf(group));
      kinds.set(shape, { group, amount: (kinds.get(shape)?.amount ?? 0) + 1 });
    }
    return [...kinds.values()];
  }
}

function emptyPool(calls: ExpectedCall[], table: MatchTable): Pool {
  const required = calls.filter((call) => !call.optional);
  return { all: table.pairing(calls), required: table.pairing(required), unmet: required.length };
}

/** The pool with one more made call, unless no member is left to take it. */
function taking(pool: Pool, position: number): Pool | undefined {
  const [all, required] = [pool.all.copy(), pool.required.copy()];
  if (!all.add(position)) return undefined;
  return { all, required, unmet: pool.unmet - Number(required.add(position)) };
}
