import { CHECK_RULES } from '../../../core/check/all-rules.ts';
import type { Grading } from '../../../core/lint/rule.ts';
import { detailsOf, toCheckText } from '../../../node/reports/check-text.ts';
import type { CheckResult } from '../../../node/types.ts';
import { commandMasker } from '../../masker.ts';
import { colors, print, printJson } from '../../output.ts';
import { reportWrites } from '../../real-writes.ts';
import type { CheckFlags } from './flags.ts';

export interface Checked extends CheckResult {
  /** The target, as the command line or the config names it. */
  spec: string;
  /** Why the command fails, whatever the findings are. */
  failure?: string;
}

export async function printReport(
  checked: Checked,
  format: CheckFlags['format'],
  rules: Grading['rules'],
): Promise<void> {
  const spec = commandMasker.text(checked.spec);
  if (format === 'text') print(toCheckText(checked, colors));
  else if (format === 'json') printJson(toJson(checked));
  else if (format === 'sarif') printJson(await toSarif({ ...checked, spec }, rules));
  else print((await import('./junit-report.ts')).toJunit(checked, spec));
  if (format === 'sarif' || format === 'junit') reportWrites(checked.writes);
}

function toJson({ findings, gaps, seed, tools, writes }: CheckResult): string {
  const json = { version: 1, findings, ...(gaps.length > 0 && { gaps }), seed, tools, writes };
  return JSON.stringify(json, null, 2);
}

async function toSarif(checked: Checked, rules: Grading['rules']): Promise<string> {
  const findings = checked.findings.map((finding) => ({
    ...finding,
    message: [finding.message, ...detailsOf(finding)].join('\n'),
  }));
  return (await import('../lint/sarif-report.ts')).toSarif(
    [{ ...checked, findings, kind: 'page', toolCount: checked.tools.length }],
    { preset: 'recommended', rules },
    CHECK_RULES.map((rule) => ({ ...rule, recommended: rule.severity, strict: rule.severity })),
  );
}
