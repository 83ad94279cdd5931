import type { Finding } from '../../../core/runs/report/finding.ts';
import { byTool } from '../../../core/runs/report/summary.ts';

export interface Row<T extends Finding> {
  /** Stays the same in the next report, so that the selection is kept. */
  key: string;
  tool: string | undefined;
  /** Absent from a tool's heading. */
  finding?: T;
}

export function rowsOf<T extends Finding & { element?: { key: number } }>(
  findings: readonly T[],
): Row<T>[] {
  const rows: Row<T>[] = [];
  const seen = new Map<string, number>();
  for (const [tool, group] of byTool(findings)) {
    rows.push({ key: `heading ${tool ?? ' '}`, tool });
    for (const finding of group) {
      const place = `${finding.rule} ${tool} ${finding.element?.key ?? finding.path}`;
      seen.set(place, (seen.get(place) ?? 0) + 1);
      rows.push({ key: `${seen.get(place)} ${place}`, tool, finding });
    }
  }
  return rows;
}
