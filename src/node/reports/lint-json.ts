import { ruleOf } from '../../core/runs/lint/all-rules.ts';
import type { Finding, Verdict } from '../types.ts';
import type { TargetResult } from './lint-result.ts';

export function toPublicFindings({ spec, kind, findings }: TargetResult): Finding[] {
  return findings.map((finding) => ({
    rule: finding.rule,
    severity: finding.severity,
    tool: finding.tool,
    path: finding.path,
    message: finding.message,
    fix: ruleOf(finding).fix,
    location: finding.location,
    target: spec,
    routes: finding.routes,
    origin: kind === 'page' ? finding.origin : undefined,
  }));
}

export function lintJson({
  verdict,
  targets: results,
}: {
  verdict: Verdict;
  targets: TargetResult[];
}): object {
  const findings = results.flatMap(toPublicFindings);
  const gaps = results.flatMap((result) =>
    result.gaps.map((gap) => ({ ...gap, target: result.spec })),
  );
  return { version: 1, verdict, findings, ...(gaps.length > 0 && { gaps }) };
}
