import { ArrowRight, SquarePen, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { originOf } from '../../../core/base/sites.ts';
import { whyPathActs } from '../../../core/runs/map/links.ts';
import { pathOf } from '../../../core/runs/contract/paths.ts';
import type { Finding } from '../../../core/runs/report/finding.ts';
import { listTools } from '../../../core/tools/host.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button, IconButton } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import { openInForm } from '../form/open-in-form.ts';
import { holdsWrites } from '../form/run-draft.ts';
import { openedReport } from './opened-report.ts';
import { ReportFindings } from './ReportFindings.tsx';
import { ReportGaps, ReportWrites } from './ReportLists.tsx';

/** Shows the report that is open, or else its children. */
export function OpenedReport({ children }: { children: ReactNode }): ReactNode {
  const store = openedReport(usePanel());
  const opened = useStore(store);
  if (!opened) return children;
  const { name, report } = opened;
  const { verdict, summary, createdAt, failures, writes, gaps } = report;
  return (
    <div className="view">
      <div className="toolbar">
        <Badge tone={verdict === 'pass' ? 'ok' : 'error'}>
          {verdict === 'pass' ? 'passed' : 'failed'}
        </Badge>
        <h2 className="grow truncate code">{name}</h2>
        <IconButton
          icon={X}
          label="Close the report"
          onClick={() => store.setState(undefined, true)}
        />
      </div>
      <section className="scroll" aria-label="Opened report" tabIndex={0}>
        <p className="report-row">
          {summary}{' '}
          {createdAt && <span className="quiet">From {new Date(createdAt).toLocaleString()}.</span>}
        </p>
        {failures.map((failure) => (
          <Notice key={failure} tone="error">
            {failure}
          </Notice>
        ))}
        <ReportFindings report={report} actionsOf={(finding) => <OpenInForm {...finding} />} />
        {writes.length > 0 && <h3 className="report-heading">Real writes</h3>}
        <ReportWrites writes={writes} />
        {gaps.length > 0 && <h3 className="report-heading">Not checked</h3>}
        <ReportGaps gaps={gaps} />
      </section>
    </div>
  );
}

/** The report's own server may be gone, so a finding is repeated on the page that is in front. */
function OpenInForm({ tool: name, args, way }: Finding): ReactNode {
  const panel = usePanel();
  const tab = useActiveTab();
  const frames = useFrames(tab);
  if (!name || !args) return undefined;
  const tool = listTools(frames).find((each) => each.name === name);
  const [top] = frames;
  const path = way && URL.canParse(way.url) ? pathOf(way.url, true) : undefined;
  const address = path && top?.status === 'ready' && URL.parse(path, top.url)?.href;
  const canGo =
    address && address !== top.url && originOf(address) === top.origin && !whyPathActs(path);
  const open = (): void => {
    // The file may come from anyone.
    holdsWrites(panel).setState(true, true);
    openInForm(panel, tool!, args);
  };
  const hints = [
    tool ? 'It opens with Hold writes ticked.' : `The page in front has no tool ${name}.`,
    way?.after.length && `It was found after a call of ${way.after.join(' and ')}.`,
  ];
  return (
    <div className="row wrap">
      <Button
        icon={SquarePen}
        disabled={!tool}
        data-agent-action="report.open-in-form"
        onClick={open}
      >
        Open in form
      </Button>
      {canGo && (
        <Button
          icon={ArrowRight}
          title={address}
          onClick={() => void tab!.goto(address, new AbortController().signal)}
        >
          Go to its page
        </Button>
      )}
      <span className="quiet">{hints.filter(Boolean).join(' ')}</span>
    </div>
  );
}
