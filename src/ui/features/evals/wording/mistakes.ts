import type { CaseEntry } from '../../../../core/runs/evals/file/read-file.ts';
import { callText, distinctTrials, type Row } from '../../../../core/runs/evals/report/report.ts';
import type { Mistake } from '../../../../core/agent/wording/propose.ts';
import type { LatestResult } from '../runs/history.ts';

/**
 * By tool, one mistake for each case in which a model should have called it or wrongly did. A
 * failure of the page or the provider says nothing about a wording, and nor does a smoke run.
 */
export function mistakesByTool(
  entries: readonly CaseEntry[],
  latest: readonly (LatestResult | undefined)[],
): Map<string, Mistake[]> {
  const byTool = new Map<string, Mistake[]>();
  for (const [index, entry] of entries.entries()) {
    const { run, result, isStale } = latest[index] ?? {};
    if (!result || !run?.model || isStale || 'problem' in entry) continue;
    const request = entry.messages.filter((each) => each.type === 'message').at(-1)?.content ?? '';
    const blamed = new Set<string>();
    for (const { trial } of distinctTrials(result)) {
      if (trial.cause !== 'wrong') continue;
      const calls = (side: 'expected' | 'actual'): string[] =>
        trial.rows.flatMap((row) => (row[side] ? callText(row[side]) : []));
      const mistake = { request, expected: calls('expected'), made: calls('actual') };
      for (const name of trial.rows.flatMap(toolsAtFault)) {
        if (!blamed.has(name)) byTool.set(name, [...(byTool.get(name) ?? []), mistake]);
        blamed.add(name);
      }
    }
  }
  return byTool;
}

function toolsAtFault({ expected, actual, faults }: Row): string[] {
  return faults.length > 0 ? [expected, actual].flatMap((call) => call?.functionName ?? []) : [];
}
