import { CircleCheck, CircleDashed, ScanSearch } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { FullReport } from '../../../core/runs/export/full-report.ts';
import { EmptyState } from '../../components/EmptyState.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { Gaps } from '../findings/Gaps.tsx';
import { OpenedReport } from '../report/OpenedReport.tsx';
import { ReportBar } from '../report/ReportBar.tsx';
import { PageGate } from '../sites/PageGate.tsx';
import { checkStateOf, loadRuns } from './check-state.ts';
import { CheckBar } from './CheckBar.tsx';
import { CheckFindings } from './CheckFindings.tsx';
import { CheckSummary, describeAge } from './CheckSummary.tsx';
import { exportedCheck } from './export.ts';
import { reportOf } from './results.ts';
import './CheckView.css';

export default function CheckView(): ReactNode {
  const tab = useActiveTab();
  return (
    <OpenedReport>
      {tab ? <TabCheck key={tab.id} tab={tab} /> : <PageGate>{null}</PageGate>}
    </OpenedReport>
  );
}

function TabCheck({ tab }: { tab: Tab }): ReactNode {
  const isRunning = useStore(checkStateOf(tab), ({ running }) => running !== undefined);
  const panel = usePanel();
  const runs = useStore(checkStateOf(tab), (state) => state.runs);
  const exported = (): Promise<FullReport> =>
    exportedCheck(panel, tab, runs!, checkStateOf(tab).getState().failure);
  const view = (
    <div className="view">
      <CheckBar tab={tab} />
      <Outcome tab={tab} isRunning={isRunning} />
      {!isRunning && (
        <ReportBar name="toolscope-check" report={runs?.length ? exported : undefined} />
      )}
    </div>
  );
  // Stop stays in reach while a tool has taken the tab to a page that cannot be read.
  return <PageGate isOpen={isRunning}>{view}</PageGate>;
}

function Outcome({ tab, isRunning }: { tab: Tab; isRunning: boolean }): ReactNode {
  const panel = usePanel();
  useEffect(() => void loadRuns(panel, tab), [panel, tab]);
  const runs = useStore(checkStateOf(tab), (state) => state.runs);
  const failure = useStore(checkStateOf(tab), (state) => state.failure);
  const frames = useFrames(tab);
  const report = useMemo(() => (runs?.length ? reportOf(runs) : undefined), [runs]);
  if (!runs || !report) {
    return (
      runs &&
      !isRunning && (
        <EmptyState icon={ScanSearch} title="Do the tools do what they declare?">
          Check calls them with made-up input, and finds reads that write, crashes and hidden
          failures. It rehearses writes in a copy of the tab, so the server gets none unless you
          approve it.
        </EmptyState>
      )
    );
  }
  const { findings, gaps } = report;
  const isComplete = gaps.length === 0;
  return (
    <>
      {failure && <Notice tone="error">The check failed. {failure}</Notice>}
      {!isRunning && <CheckSummary runs={runs} report={report} frames={frames} />}
      {!isRunning && !isComplete && <Gaps gaps={gaps} isFolded={findings.length > 0} />}
      {findings.length > 0 && <CheckFindings findings={findings} />}
      {findings.length === 0 && !isRunning && !failure && !describeAge(runs, frames) && (
        <EmptyState icon={isComplete ? CircleCheck : CircleDashed} title="No findings">
          {isComplete ? 'Every call' : 'Each call that was made'} kept to what its tool declares.
          Another seed tries other input.
        </EmptyState>
      )}
    </>
  );
}
