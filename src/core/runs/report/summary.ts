import { groupBy } from '../../base/group-by.ts';
import { count } from '../../base/text.ts';
import { SEVERITIES, type Finding, type Severity } from './finding.ts';

const NOUNS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

export function countOf(findings: readonly Finding[], severity: Severity): number {
  return findings.reduce((sum, finding) => sum + Number(finding.severity === severity), 0);
}

export function describeCount(amount: number, severity: Severity): string {
  return count(amount, NOUNS[severity]);
}

/** "2 errors, 1 note", or "No findings". */
export function describeCounts(findings: readonly Finding[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const amount = countOf(findings, severity);
    return amount > 0 ? describeCount(amount, severity) : [];
  });
  return counts.join(', ') || 'No findings';
}

export function worstFirst<T extends Finding>(findings: readonly T[]): T[] {
  return SEVERITIES.flatMap((worst) => findings.filter(({ severity }) => severity === worst));
}

/** Groups findings by tool: the worst first, within each group and between them. */
export function byTool<T extends Finding>(findings: readonly T[]): Map<string | undefined, T[]> {
  return groupBy(worstFirst(findings), ({ tool }) => tool);
}
