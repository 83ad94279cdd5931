import { useEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/shallow';
import type { Tool } from '../../../core/tools/tool.ts';
import { usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { auditorOf } from './auditor.ts';
import { markKey, worseOf } from './report.ts';
import { SeverityIcon } from '../findings/SeverityIcon.tsx';

/** A tool's worst finding, for its row in the tool list. */
export default function FindingMark({ tab, tool }: { tab: Tab; tool: Tool }): ReactNode {
  const auditor = auditorOf(usePanel());
  useEffect(() => auditor.mark(tab, tool), [auditor, tab, tool]);
  const worst = useStore(
    auditor.state,
    useShallow(({ marks }) => {
      if (marks?.tab !== tab) return undefined;
      const finding = worseOf(marks.byTool.get(markKey(tool)), marks.byName.get(tool.name));
      return finding && { severity: finding.severity, message: finding.message };
    }),
  );
  return (
    worst && (
      <SeverityIcon severity={worst.severity} label={`Audit ${worst.severity}: ${worst.message}`} />
    )
  );
}
