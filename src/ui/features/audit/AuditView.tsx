import { CircleCheck, SearchX, X } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/errors.ts';
import type { Severity } from '../../../core/lint/rule.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { PageGate } from '../sites/PageGate.tsx';
import { auditorOf } from './auditor.ts';
import { AuditToolbar } from './AuditToolbar.tsx';
import { FindingBrowser } from './FindingBrowser.tsx';
import type { Report } from './report.ts';
import { Totals } from './Totals.tsx';
import './AuditView.css';

const MOST_GAPS_SHOWN = 3;

export default function AuditView(): ReactNode {
  const tab = useActiveTab();
  return <PageGate>{tab && <Audit key={tab.id} tab={tab} />}</PageGate>;
}

function Audit({ tab }: { tab: Tab }): ReactNode {
  const auditor = auditorOf(usePanel());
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
          {error}
        </Notice>
      )}
      {failure ? (
        <Notice tone="error">The audit failed. {failure}</Notice>
      ) : report ? (
        <Findings report={report} />
      ) : (
        <output className="quiet padded">Checking…</output>
      )}
    </div>
  );
}

function Findings({ report }: { report: Report }): ReactNode {
  const { findings, gaps, partial } = report;
  const [hidden, setHidden] = useState<readonly Severity[]>([]);
  const shown = useMemo(
    () => findings.filter(({ severity }) => !hidden.includes(severity)),
    [findings, hidden],
  );
  return (
    <>
      <Totals report={report} hidden={hidden} onHidden={setHidden} />
      {gaps.length > 0 && (
        <Notice tone="warning">
          {gaps.slice(0, MOST_GAPS_SHOWN).map((gap) => (
            <p key={gap}>{gap}</p>
          ))}
          {gaps.length > MOST_GAPS_SHOWN && <p>And {gaps.length - MOST_GAPS_SHOWN} more.</p>}
        </Notice>
      )}
      {shown.length > 0 && <FindingBrowser report={report} findings={shown} />}
      {findings.length > 0 && shown.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="Nothing matches"
          action={<Button onClick={() => setHidden([])}>Show all findings</Button>}
        >
          Every finding is of a severity that is hidden.
        </EmptyState>
      )}
      {findings.length === 0 && !partial && (
        <EmptyState icon={CircleCheck} title="No findings">
          The tools and the markup pass every rule that is on. They are checked again as the page
          changes.
        </EmptyState>
      )}
    </>
  );
}
