import type { Level } from '../report/finding.ts';
import { ruleInReport, type Report, type TargetReport } from '../report/report.ts';
import { CHECK_RULES } from './all-rules.ts';
import { describeExtent, type CheckReport } from './report.ts';

type Result = Pick<CheckReport, 'tools' | 'seed'> &
  Pick<Report, 'verdict' | 'writes'> &
  Pick<TargetReport, 'findings' | 'gaps'>;

export function checkReport(
  result: Result,
  target: Pick<TargetReport, 'spec' | 'failure' | 'contractFile'>,
  { rules }: { rules?: Readonly<Record<string, Level>> },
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
