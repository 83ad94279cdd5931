import type { Audit, AuditFinding } from '../../../core/runs/lint/audit.ts';
import { SEVERITIES, type Finding, type Severity } from '../../../core/runs/report/finding.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { Tab } from '../../services.ts';
import type { Baseline } from './baselines.ts';

/** The audit of one state of a tab. */
export interface Report extends Audit {
  tab: Tab;
  frames: readonly Frame[];
  /** Estimated tokens of all the tools. */
  cost: number;
  comparedWith?: Baseline;
  /** The page is still being read, or may have changed while the Audit tab was closed. */
  pending?: boolean;
}

export function driftIn({ findings }: Audit): Record<'changes' | 'breaking', AuditFinding[]> {
  const changes = findings.filter(({ rule }) => rule === 'contract-drift');
  // Not by severity, which a config can change.
  return { changes, breaking: changes.filter(({ harmless }) => !harmless) };
}

/** The worst finding of each tool. Findings about the whole list know a tool by its name alone. */
export interface Marks {
  tab: Tab;
  byTool: Map<string, Finding>;
  byName: Map<string | undefined, Finding>;
}

/** Stays the same when a tool is registered again, so that a mark does not blink at a hot reload. */
export function markKey({ frameId, source, name }: Tool): string {
  return `${frameId} ${source} ${name}`;
}

export function worseOf<T extends { severity: Severity }>(a?: T, b?: T): T | undefined {
  return a && b && SEVERITIES.indexOf(b.severity) < SEVERITIES.indexOf(a.severity) ? b : (a ?? b);
}

export function marksOf(tab: Tab, findings: AuditFinding[]): Marks {
  const marks: Marks = { tab, byTool: new Map(), byName: new Map() };
  for (const finding of findings) {
    const { subject, tool, element } = finding;
    if (subject) {
      marks.byTool.set(markKey(subject), worseOf(marks.byTool.get(markKey(subject)), finding)!);
    } else if (!element) marks.byName.set(tool, worseOf(marks.byName.get(tool), finding)!);
  }
  return marks;
}
