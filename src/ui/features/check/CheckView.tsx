import { CircleCheck, CircleDashed, ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeExtent } from '../../../core/check/report.ts';
import { describeCounts } from '../../../core/lint/summary.ts';
import { withoutQuery } from '../../../core/sites.ts';
import { EmptyState } from '../../components/EmptyState.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, useFrames } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { Gaps } from '../audit/Gaps.tsx';
import { PageGate } from '../sites/PageGate.tsx';
import { checkStateOf } from './check-state.ts';
import { CheckBar } from './CheckBar.tsx';
import { CheckFindings } from './CheckFindings.tsx';
import './CheckView.css';

export default function CheckView(): ReactNode {
  const tab = useActiveTab();
  return tab ? <TabCheck key={tab.id} tab={tab} /> : <PageGate>{null}</PageGate>;
}

function TabCheck({ tab }: { tab: Tab }): ReactNode {
  const isRunning = useStore(checkStateOf(tab), ({ running }) => running !== undefined);
  const view = (
    <div className="view">
      <CheckBar tab={tab} />
      <Outcome tab={tab} isRunning={isRunning} />
    </div>
  );
  // Stop stays in reach while a tool has taken the tab to a page that cannot be read.
  return <PageGate isOpen={isRunning}>{view}</PageGate>;
}

function Outcome({ tab, isRunning }: { tab: Tab; isRunning: boolean }): ReactNode {
  const latest = useStore(checkStateOf(tab), (state) => state.latest);
  const failure = useStore(checkStateOf(tab), (state) => state.failure);
  const [top] = useFrames(tab);
  if (!latest) {
    return (
      !isRunning && (
        <EmptyState icon={ScanSearch} title="Do the tools do what they declare?">
          Check calls them with made-up input, and finds reads that write, crashes and wrong
          results. It calls a write only if you approve it.
        </EmptyState>
      )
    );
  }
  const { report, url } = latest;
  const { findings, gaps } = report;
  const isComplete = gaps.length === 0;
  return (
    <>
      {failure && <Notice tone="error">The check failed. {failure}</Notice>}
      {!isRunning && (
        <output className="check-summary">
          <strong>{describeCounts(findings)}</strong> in {describeExtent(report)}
          {url !== top?.url && `, on ${withoutQuery(url)}`}.
        </output>
      )}
      {!isRunning && !isComplete && <Gaps gaps={gaps} isFolded={findings.length > 0} />}
      {findings.length > 0 && <CheckFindings findings={findings} />}
      {findings.length === 0 && !isRunning && !failure && (
        <EmptyState icon={isComplete ? CircleCheck : CircleDashed} title="No findings">
          {isComplete ? 'Every call' : 'Each call that was made'} kept to what its tool declares.
          Another seed tries other input.
        </EmptyState>
      )}
    </>
  );
}
