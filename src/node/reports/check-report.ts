import { CHECK_RULES } from '../../core/runs/check/all-rules.ts';
import { describeExtent } from '../../core/runs/check/report.ts';
import { ruleInReport, type Report, type TargetReport } from '../../core/runs/report/report.ts';
import type { CheckOptions, CheckResult } from '../types.ts';

export function checkReport(
  result: CheckResult,
  target: Pick<TargetReport, 'spec' | 'failure' | 'contractFile'>,
  { rules }: Pick<CheckOptions, 'rules'>,
): Report {
  const { verdict, findings, gaps, tools, writes } = result;
  return {
    command: 'check',
    verdict,
    extent: describeExtent(result),
    targets: [
      { ...target, kind: 'page', findings, gaps, toolNames: tools.map(({ name }) => name) },
    ],
    rules: CHECK_RULES.map((rule) => ruleInReport(rule, rules?.[rule.id] ?? rule.severity)),
    writes,
  };
}
