import { callsOf, type Expectation, type ExpectedCall, type ExpectedGroup } from '../file/case.ts';
import type { MatchTable } from './match-table.ts';

/** An expected call paired with the position of an actual one. Either may be missing. */
export interface Aligned {
  expected?: ExpectedCall;
  position?: number;
}

const COSTS = { alone: 2, sameTool: 2, otherTool: 3 };

/**
 * Aligns the expected calls with the actual ones, with the fewest mismatches, so that one extra
 * call does not make every later call look wrong.
 */
export function align(expected: ExpectedGroup, table: MatchTable): Aligned[] {
  const calls = inLikeliestOrder(expected, likeliestPositions(callsOf(expected), table));
  const width = table.made.length + 1;
  const skipCost = (call: ExpectedCall): number => (call.optional ? 0 : COSTS.alone);
  const pairCost = (call: ExpectedCall, position: number): number => {
    if (table.positionsOf(call).has(position)) return 0;
    if (call.functionName === table.made[position]!.tool) return COSTS.sameTool;
    return call.optional ? Infinity : COSTS.otherTool;
  };

  // The least cost of all that follows each pair of places.
  const rest = new Float32Array((calls.length + 1) * width);
  const options = (
    index: number,
    position: number,
  ): [pair: number, skip: number, stray: number] => {
    const [call, isMade, at] = [calls[index], position < width - 1, index * width + position];
    return [
      call && isMade ? pairCost(call, position) + rest[at + width + 1]! : Infinity,
      call ? skipCost(call) + rest[at + width]! : Infinity,
      isMade ? COSTS.alone + rest[at + 1]! : Infinity,
    ];
  };
  for (let at = rest.length - 2; at >= 0; at--) {
    rest[at] = Math.min(...options(Math.floor(at / width), at % width));
  }

  const rows: Aligned[] = [];
  for (let [index, position] = [0, 0]; index < calls.length || position < width - 1;) {
    const [pair, skip, stray] = options(index, position);
    if (pair <= skip && pair <= stray)
      rows.push({ expected: calls[index++], position: position++ });
    else if (stray < skip) rows.push({ position: position++ });
    else if (!calls[index++]!.optional) rows.push({ expected: calls[index - 1] });
  }
  return rows;
}

/** Where each expected call was made, in any order: by a full match, or else by its name alone. */
function likeliestPositions(calls: ExpectedCall[], table: MatchTable): Map<ExpectedCall, number> {
  const requiredFirst = calls.toSorted((a, b) => Number(a.optional) - Number(b.optional));
  const pairing = table.pairing(requiredFirst);
  const strays = [...table.made.keys()].filter((position) => !pairing.add(position));
  const positions = new Map<ExpectedCall, number>();
  for (const [index, call] of requiredFirst.entries()) {
    const namesake = (): number | undefined => {
      const found = strays.findIndex((each) => table.made[each]!.tool === call.functionName);
      return found < 0 ? undefined : strays.splice(found, 1)[0];
    };
    positions.set(call, pairing.partners.get(index) ?? namesake() ?? table.made.length);
  }
  return positions;
}

function inLikeliestOrder(
  expected: Expectation,
  positions: Map<ExpectedCall, number>,
): ExpectedCall[] {
  if (expected.kind === 'call') return [expected];
  const members = expected.members.map((member) => {
    const calls = inLikeliestOrder(member, positions);
    return { calls, first: Math.min(...calls.map((call) => positions.get(call)!)) };
  });
  const placed = members.filter(({ calls }) => calls.length > 0);
  if (expected.kind === 'unordered') placed.sort((a, b) => a.first - b.first);
  return placed.flatMap(({ calls }) => calls);
}
