import { count } from '../../base/text.ts';
import { ruleInReport, type Report, type TargetReport } from '../report/report.ts';
import { verdictOf, type GapRule } from '../report/verdict.ts';
import { RULES } from './all-rules.ts';
import { levelOf, type Grading } from './rule.ts';

export function lintReport(targets: TargetReport[], grading: Grading, rule?: GapRule): Report {
  const tools = targets.reduce((sum, { toolNames }) => sum + toolNames.length, 0);
  const routes = targets.reduce((sum, { routeCount = 0 }) => sum + routeCount, 0);
  return {
    command: 'lint',
    verdict: targets.some((target) => verdictOf(target, rule) === 'fail') ? 'fail' : 'pass',
    extent: `${count(tools, 'tool')}${routes > 0 ? ` on ${count(routes, 'route')}` : ''}`,
    targets,
    rules: RULES.map((each) => ruleInReport(each, levelOf(each, grading))),
    writes: [],
  };
}
