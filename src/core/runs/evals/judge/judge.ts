import { accepts } from './accepts.ts';
import { align, type Aligned } from './align.ts';
import type { ExpectedCall, ExpectedGroup } from '../file/case.ts';
import { isOnlyPreview, MatchTable, requestMatches, type MadeCall } from './match-table.ts';
import { explain } from './match-value.ts';

export interface JudgedCall extends Aligned {
  /** Empty where the made call is as expected. */
  faults: string[];
  /** The right tool got the right arguments, so at most the result differs. */
  isRightRequest: boolean;
}

/**
 * Compares the actual calls with the expected ones. A `$pattern` may never finish, so call this
 * through `EvalJobs`.
 */
export function judge(expected: ExpectedGroup, made: MadeCall[]): JudgedCall[] {
  const table = new MatchTable(expected, made);
  const aligned = align(expected, table);
  const isMatch = ({ expected: call, position }: Aligned): boolean =>
    call !== undefined && position !== undefined && table.positionsOf(call).has(position);
  const wrong = aligned.filter((row) => !isMatch(row));
  // The alignment tries only the likeliest order of each unordered group.
  if (wrong.length > 0 && accepts(expected, table)) {
    return made.map((_, position) => ({ position, faults: [], isRightRequest: true }));
  }

  const faultsOf = ({ expected: call, position }: Aligned): string[] => {
    if (call && wrong.some((row) => isMatch({ expected: call, position: row.position }))) {
      return [`${call.functionName} was called, but not at this point`];
    }
    if (position === undefined) return ['This call was not made'];
    if (call) return differences(call, made[position]!);
    const isMisplaced = wrong.some((row) => isMatch({ expected: row.expected, position }));
    return [isMisplaced ? 'This call was expected at another point' : 'This call was not expected'];
  };
  return aligned.map((row) => {
    if (isMatch(row)) return { ...row, faults: [], isRightRequest: true };
    const call = made[row.position ?? -1];
    const isRightRequest = !!row.expected && !!call && requestMatches(row.expected, call);
    return { ...row, faults: faultsOf(row), isRightRequest };
  });
}

function differences(call: ExpectedCall, made: MadeCall): string[] {
  if (call.functionName !== made.tool) return ['Another tool was called'];
  return [
    ...(isOnlyPreview(call, made) ? ['This was only a dry run'] : []),
    ...(call.arguments === undefined ? [] : explain(call.arguments, made.args, 'arguments')),
    ...(call.result === undefined ? [] : explain(call.result, made.result, 'result')),
  ];
}
