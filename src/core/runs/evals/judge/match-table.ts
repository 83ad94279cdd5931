import { callsOf, type Expectation, type ExpectedCall } from '../file/case.ts';
import { isExactObject, type Exact, type ExactObject } from '../file/exact.ts';
import { matches } from './match-value.ts';
import { Pairing } from './pairing.ts';

/** A call that was made, as matchers see it. */
export interface MadeCall {
  tool: string;
  args: Exact;
  result: Exact;
  dryRun?: boolean;
  /** Its result came of a made-up answer, and so matches any. */
  isMadeUp?: boolean;
}

/** A dry run does not stand in for a required call, unless the case itself names `dryRun`. */
export function isOnlyPreview(expected: ExpectedCall, made: MadeCall): boolean {
  const allowsDryRun = expected.optional || namesDryRun(expected.arguments ?? {});
  return made.dryRun === true && !allowsDryRun;
}

function namesDryRun(args: ExactObject): boolean {
  return Object.hasOwn(isExactObject(args.$eq) ? args.$eq : args, 'dryRun');
}

/** Whether the right tool got the right arguments, whatever it then answered. */
export function requestMatches(expected: ExpectedCall, made: MadeCall): boolean {
  return (
    expected.functionName === made.tool &&
    !isOnlyPreview(expected, made) &&
    (expected.arguments === undefined || matches(expected.arguments, made.args))
  );
}

function callMatches(expected: ExpectedCall, made: MadeCall): boolean {
  return (
    requestMatches(expected, made) &&
    (expected.result === undefined || made.isMadeUp || matches(expected.result, made.result))
  );
}

/** Which made call matches which expected one, worked out once. Made calls go by position. */
export class MatchTable {
  readonly made: readonly MadeCall[];
  readonly #positions = new Map<ExpectedCall, Set<number>>();
  readonly #likeness: number[];

  constructor(expected: Expectation, made: readonly MadeCall[]) {
    this.made = made;
    for (const call of callsOf(expected)) {
      const positions = [...made.keys()].filter((position) => callMatches(call, made[position]!));
      this.#positions.set(call, new Set(positions));
    }
    const rows = [...this.#positions.values()];
    const columns = made.map((_, position) =>
      rows.map((row) => Number(row.has(position))).join(''),
    );
    const last = new Map(columns.map((column, position) => [column, position]));
    this.#likeness = columns.map((column) => last.get(column)!);
  }

  positionsOf(call: ExpectedCall): ReadonlySet<number> {
    return this.#positions.get(call)!;
  }

  /** The same number for all made calls that match the same expected calls. */
  likenessOf(position: number): number {
    return this.#likeness[position]!;
  }

  /** An empty pairing for these expected calls, which it numbers in the order given. */
  pairing(calls: readonly ExpectedCall[]): Pairing {
    const candidates = this.made.map((): number[] => []);
    for (const [index, call] of calls.entries()) {
      for (const position of this.positionsOf(call)) candidates[position]!.push(index);
    }
    return new Pairing((position) => candidates[position] ?? []);
  }
}
