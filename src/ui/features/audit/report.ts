import type { PageFinding } from '../../../core/lint/lint-page.ts';
import { SEVERITIES, type Finding, type Severity } from '../../../core/lint/rule.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import type { Tab } from '../../services.ts';

export interface AuditFinding extends PageFinding {
  /** The one registration that it is about, for a finding about a descriptor. */
  subject?: Tool;
}

/** All that is known of one state of a tab. */
export interface Report {
  tab: Tab;
  frames: readonly Frame[];
  findings: AuditFinding[];
  cost: number;
  baseline?: ToolsFile;
  /** Some frame's markup has not been read yet, or nobody has been watching. */
  partial: boolean;
  /** What went unchecked, and why. */
  gaps: string[];
}

/** The worst finding of each tool. Findings about the whole list know a tool by its name alone. */
export interface Marks {
  tab: Tab;
  byTool: Map<string, Finding>;
  byName: Map<string | undefined, Finding>;
}

/** Outlives a new registration, so that a mark does not blink at a hot reload. */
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
