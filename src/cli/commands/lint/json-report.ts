import { ruleOf } from '../../../core/lint/all-rules.ts';
import type { TargetResult } from './lint-target.ts';

export function toJson(results: TargetResult[]): string {
  const findings = results.flatMap(({ spec, kind, findings: found }) =>
    found.map((finding) => ({
      rule: finding.rule,
      severity: finding.severity,
      tool: finding.tool,
      path: finding.path,
      message: finding.message,
      fix: ruleOf(finding).fix,
      target: spec,
      origin: kind === 'page' ? finding.origin : undefined,
    })),
  );
  const gaps = results.flatMap((result) =>
    result.gaps.map(({ message }) => ({ message, target: result.spec })),
  );
  return JSON.stringify({ version: 1, findings, ...(gaps.length > 0 && { gaps }) }, null, 2);
}
