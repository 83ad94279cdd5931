import { ruleOf } from '../../core/runs/lint/all-rules.ts';
import type { Report, TargetReport } from '../../core/runs/report/report.ts';
import { barePlace } from '../../core/tools/source-place.ts';
import type { Finding } from '../types.ts';

export function toPublicFindings({ spec, kind, findings }: TargetReport): Finding[] {
  return findings.map((finding) => ({
    rule: finding.rule,
    severity: finding.severity,
    tool: finding.tool,
    path: finding.path,
    message: finding.message,
    fix: ruleOf(finding).fix,
    location: finding.location && barePlace(finding.location),
    target: spec,
    routes: finding.routes,
    role: finding.role,
    roles: finding.roles,
    origin: kind === 'page' ? finding.origin : undefined,
  }));
}

export function lintJson({ verdict, targets }: Report): object {
  const findings = targets.flatMap(toPublicFindings);
  const gaps = targets.flatMap(({ gaps: own, spec }) =>
    own.map((gap) => ({ ...gap, target: spec })),
  );
  return { version: 1, verdict, findings, ...(gaps.length > 0 && { gaps }) };
}
