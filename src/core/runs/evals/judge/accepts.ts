import { callsOf, type Expectation, type ExpectedGroup } from '../file/case.ts';
import { EVAL_LIMITS } from '../limits.ts';
import type { MatchTable } from './match-table.ts';
import { UnorderedCalls } from './unordered-calls.ts';

/** Groups that match the same calls, so that it does not matter which of them goes first. */
interface Kind {
  group: ExpectedGroup;
  amount: number;
  mayBeEmpty: boolean;
}

/** The members of an unordered group. */
interface Members {
  plain: UnorderedCalls;
  kinds: Kind[];
}

/** Whether the made calls, all of them, are one of the sequences that the expectation allows. */
export function accepts(expected: ExpectedGroup, table: MatchTable): boolean {
  const unordered = UnorderedCalls.of(callsOf(expected), table);
  // Most failures are a missing or an extra call, which no reordering can fix.
  const addsUp = table.made.every((_, position) => unordered.take(position)) && unordered.isMet;
  return addsUp && new Search(table).ends(expected, 0).has(table.made.length);
}

class Search {
  readonly #table: MatchTable;
  readonly #known = new Map<Expectation, Set<number>[]>();
  readonly #members = new Map<ExpectedGroup, Members>();
  #orderings = 0;

  constructor(table: MatchTable) {
    this.#table = table;
  }

  /** The positions at which the expectation can end, after matching every call from `start` on. */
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
  #unorderedEnds(group: ExpectedGroup, start: number): Set<number> {
    const { plain, kinds } = this.#membersOf(group);
    const ends = new Set<number>();
    const seen = new Set<string>();

    const visit = (position: number, left: number[], unordered: UnorderedCalls): void => {
      if (kinds.length > 0 && !this.#isNew(seen, position, left, unordered)) return;
      const isOver = left.every((amount, kind) => amount === 0 || kinds[kind]!.mayBeEmpty);
      if (isOver && unordered.isMet) ends.add(position);
      // Without groups the search never backtracks, so no copy is needed.
      const grown = kinds.length > 0 ? unordered.copy() : unordered;
      if (grown.take(position)) visit(position + 1, left, grown);
      for (const [kind, amount] of left.entries()) {
        if (amount === 0) continue;
        for (const end of this.ends(kinds[kind]!.group, position)) {
          if (end > position) visit(end, left.with(kind, amount - 1), unordered);
        }
      }
    };
    const amounts = kinds.map(({ amount }) => amount);
    visit(start, amounts, plain.copy());
    return ends;
  }

  #isNew(seen: Set<string>, position: number, left: number[], unordered: UnorderedCalls): boolean {
    const taken = unordered.taken.map((each) => this.#table.likenessOf(each));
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

  #membersOf(group: ExpectedGroup): Members {
    const members = this.#members.get(group) ?? {
      plain: UnorderedCalls.of(
        group.members.filter((member) => member.kind === 'call'),
        this.#table,
      ),
      kinds: this.#kindsOf(group.members.filter((member) => member.kind !== 'call')),
    };
    this.#members.set(group, members);
    return members;
  }

  #kindsOf(groups: ExpectedGroup[]): Kind[] {
    const mergeSchemas = (each: Expectation): unknown =>
      each.kind === 'call'
        ? [each.optional, ...this.#table.positionsOf(each)]
        : [each.kind, ...each.members.map(mergeSchemas)];
    const kinds = new Map<string, Kind>();
    for (const group of groups) {
      const shape = JSON.stringify(mergeSchemas(group));
      const mayBeEmpty = callsOf(group).every(({ optional }) => optional);
      kinds.set(shape, { group, mayBeEmpty, amount: (kinds.get(shape)?.amount ?? 0) + 1 });
    }
    return [...kinds.values()];
  }
}
