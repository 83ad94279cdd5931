import { CircleCheck, CircleDashed, SearchX, X } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import type { Severity } from '../../../core/runs/report/finding.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';
import type { Tab } from '../../services.ts';
import { MapButton, MapView } from '../map/MapView.tsx';
import { OpenedReport } from '../report/OpenedReport.tsx';
import { ReportBar } from '../report/ReportBar.tsx';
import { exportedAudit } from './export.ts';
import { PageGate } from '../sites/PageGate.tsx';
import { auditorOf } from './auditor.ts';
import { AuditToolbar } from './AuditToolbar.tsx';
import { FindingBrowser } from './FindingBrowser.tsx';
import { Gaps } from '../findings/Gaps.tsx';
import type { Report } from './report.ts';
import { Totals } from './Totals.tsx';
import { Uncovered } from './Uncovered.tsx';
import './AuditView.css';

const CHECKING = <output className="quiet padded">Checking…</output>;

export default function AuditView(): ReactNode {
  const tab = useActiveTab();
  return (
    <OpenedReport>
      <MapView tab={tab}>
        <PageGate>{tab && <Audit key={tab.id} tab={tab} />}</PageGate>
      </MapView>
    </OpenedReport>
  );
}

function Audit({ tab }: { tab: Tab }): ReactNode {
  const panel = usePanel();
  const auditor = auditorOf(panel);
  useEffect(() => auditor.audit(tab), [auditor, tab]);
  const report = useStore(auditor.state, (state) =>
    state.report?.tab === tab ? state.report : undefined,
  );
  const failure = useStore(auditor.state, (state) => state.failure);
  const [error, setError] = useState<string>();
  const attempt = (action: Promise<void>): void => {
    setError(undefined);
    action.catch((cause: unknown) => setError(messageOf(cause)));
  };
  return (
    <div className="view">
      <AuditToolbar tab={tab} report={report} attempt={attempt} />
      {error && (
        <Notice
          tone="error"
          action={<IconButton icon={X} label="Dismiss" onClick={() => setError(undefined)} />}
        >
          {maskerOf(panel).text(error)}
        </Notice>
      )}
      {failure ? (
        <Notice tone="error">The audit failed. {failure}</Notice>
      ) : report ? (
        <Findings report={report} />
      ) : (
        CHECKING
      )}
      <ReportBar
        name="toolscope-audit"
        report={report && !report.pending ? () => exportedAudit(panel, report) : undefined}
      >
        <MapButton />
      </ReportBar>
    </div>
  );
}

function Findings({ report }: { report: Report }): ReactNode {
  const { findings, gaps, pending } = report;
  const [hidden, setHidden] = useState<readonly Severity[]>([]);
  const shown = useMemo(
    () => findings.filter(({ severity }) => !hidden.includes(severity)),
    [findings, hidden],
  );
  return (
    <>
      <Totals report={report} hidden={hidden} onHidden={setHidden} />
      {gaps.length > 0 && <Gaps gaps={gaps} />}
      <Uncovered report={report} />
      {shown.length > 0 && <FindingBrowser report={report} findings={shown} />}
      {findings.length > 0 && shown.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="Nothing matches"
          action={<Button onClick={() => setHidden([])}>Show all findings</Button>}
        >
          The severity filters hide every finding.
        </EmptyState>
      )}
      {findings.length === 0 && pending && CHECKING}
      {findings.length === 0 && !pending && <NoFindings isComplete={gaps.length === 0} />}
    </>
  );
}

function NoFindings({ isComplete }: { isComplete: boolean }): ReactNode {
  return (
    <EmptyState icon={isComplete ? CircleCheck : CircleDashed} title="No findings">
      {isComplete ? 'The tools and the markup pass' : 'What could be checked passes'} every rule
      that is on. The page is checked again when it changes.
    </EmptyState>
  );
}
