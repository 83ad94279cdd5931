import { ruleOf } from '../../../core/lint/all-rules.ts';
import type { Finding } from '../../../core/lint/rule.ts';
import { byTool, describeCounts } from '../../../core/lint/summary.ts';
import { count } from '../../../core/wording.ts';
import { colors, plainLine } from '../../output.ts';
import type { TargetResult } from './lint-target.ts';

const LABELS = {
  error: colors.red('error  '),
  warning: colors.yellow('warning'),
  info: colors.blue('info   '),
};

export function toText(results: TargetResult[], unopened: number): string {
  const findings = results.flatMap((result) => result.findings);
  const tools = results.reduce((sum, { toolCount }) => sum + toolCount, 0);
  const missed = unopened > 0 ? ` ${count(unopened, 'target')} could not be checked.` : '';
  return [
    ...results.filter((result) => result.findings.length > 0).map(targetSection),
    ...(findings.length > 0 ? [adviceSection(findings)] : []),
    colors.bold(`${describeCounts(findings)} in ${count(tools, 'tool')}.${missed}`),
  ].join('\n\n');
}

function targetSection({ spec, kind, findings }: TargetResult): string {
  const origins = new Set(findings.map(({ origin }) => origin).filter(Boolean));
  const lines = [colors.underline(plainLine(spec))];
  for (const [tool, group] of byTool(findings)) {
    lines.push(`  ${colors.bold(tool === undefined ? `(the ${kind})` : plainLine(tool))}`);
    for (const { severity, message, rule, path, origin } of group) {
      const where = [rule, path, origins.size > 1 && origin].filter(Boolean).join('  ');
      lines.push(
        `    ${LABELS[severity]}  ${plainLine(message)}`,
        `             ${colors.dim(plainLine(where))}`,
      );
    }
  }
  return lines.join('\n');
}

/** Once for each rule, however often it was broken. */
function adviceSection(findings: Finding[]): string {
  const rules = [...new Set(findings.map(ruleOf))];
  const advice = rules.map(({ id, fix }) => `  ${colors.bold(id)}: ${fix}`);
  return [colors.underline('How to mend'), ...advice].join('\n');
}
