import { count } from '../../base/text.ts';
import type { Gap } from '../../tools/gaps.ts';
import {
  CAUSE_LABELS,
  cutShortOf,
  distinctTrials,
  scoreOf,
  sidesOf,
} from '../evals/report/report.ts';
import type { CaseResult } from '../evals/report/report.ts';
import {
  columnName,
  gapsOfColumns,
  SHARED_STORAGE,
  type EvalTable,
} from '../evals/report/table.ts';
import type { Finding, RuleText } from '../report/finding.ts';
import { ruleInReport } from '../report/report.ts';
import type { Verdict } from '../report/verdict.ts';
import type { FullReport } from './full-report.ts';

const evalFailed: RuleText = {
  id: 'eval-failed',
  finds: 'An eval case that did not pass, or could not be judged.',
  why: 'The case is a task that an agent should be able to do with these tools.',
  fix: 'Mend the tool or its description. If the app has changed on purpose, change the case.',
};

/** Where a case is written, and the command that runs it again. */
export type CaseOrigin = (index: number) => Pick<Finding, 'location' | 'repeat'>;

/** Evals as a report like any other. Each case that failed is a finding. */
export function evalReport(
  { verdict, ...table }: EvalTable & { verdict: Verdict },
  originOf?: CaseOrigin,
): FullReport {
  const { target, file, columns, sharesStorage } = table;
  const findings = columns.flatMap((column) =>
    column.results.flatMap((result, index) => {
      const finding = findingOf(result, columns.length > 1 ? ` with ${columnName(column)}` : '');
      return finding ? { ...finding, ...originOf?.(index) } : [];
    }),
  );
  const cutShort = cutShortOf(columns.flatMap(({ results }) => results));
  const gaps: Gap[] = [
    ...gapsOfColumns(columns),
    ...(sharesStorage ? [{ message: SHARED_STORAGE, intended: true as const }] : []),
    ...(cutShort ? [{ message: cutShort, unfinished: true as const }] : []),
  ];
  return {
    command: 'eval',
    verdict,
    extent: `${count(columns[0]!.results.length, 'case')} of ${file}`,
    targets: [{ spec: target, kind: 'page', findings, gaps, toolNames: [] }],
    rules: [ruleInReport(evalFailed, 'error')],
    writes: columns.flatMap(({ writes = [] }) => writes),
    evals: [table],
  };
}

function findingOf(result: CaseResult, contender: string): Finding | undefined {
  const { cause, passes, scored } = scoreOf(result);
  if (!cause) return undefined;
  const { message, rows } = distinctTrials(result).find(
    ({ trial }) => trial.cause === cause,
  )!.trial;
  const wrong = rows.filter(({ faults }) => faults.length > 0);
  const rate = scored > 1 ? `, and ${passes} of ${scored} runs passed` : '';
  return {
    rule: evalFailed.id,
    severity: 'error',
    tool: (wrong[0]?.expected ?? wrong[0]?.actual)?.functionName,
    message: `The case "${result.name}" failed${contender}: ${CAUSE_LABELS[cause]}${rate}.`,
    answer: wrong[0]?.actual?.result,
    evidence: [
      ...(message ? [message] : []),
      ...wrong.flatMap((row) => {
        const [expected, actual] = sidesOf(row);
        return expected === actual
          ? row.faults
          : [`Expected ${expected}, got ${actual}`, ...row.faults];
      }),
    ],
  };
}
