import type { ReactNode } from 'react';
import type { FullReport } from '../../../core/runs/export/full-report.ts';
import { Button } from '../../components/Button.tsx';
import { OpenFileButton } from '../../components/OpenFileButton.tsx';
import { usePanel } from '../../hooks.ts';
import { openReport } from './opened-report.ts';
import { REPORT_FORMATS, saveReport, type Ending } from './save-report.ts';
import './Report.css';

interface ReportBarProps {
  /** Of the files that are saved. */
  name: string;
  /** Absent while there is nothing to export. */
  report?: () => Promise<FullReport>;
  children?: ReactNode;
}

/** Exports a view's findings, and opens those of a colleague or of CI. */
export function ReportBar({ name, report, children }: ReportBarProps): ReactNode {
  const panel = usePanel();
  return (
    <div className="toolbar wrap report-bar" role="group" aria-label="Report">
      <span className="quiet">Export</span>
      {Object.entries(REPORT_FORMATS).map(([ending, { label }]) => (
        <Button
          key={ending}
          variant="quiet"
          title={`Export as ${label}`}
          disabled={!report}
          data-agent-action={`report.export-${ending}`}
          onClick={() => void saveReport(panel, name, report!(), ending as Ending)}
        >
          {ending.toUpperCase()}
        </Button>
      ))}
      <span className="grow" />
      {children}
      <OpenFileButton
        label="Open a report"
        accept=".json"
        onFile={(file) => void openReport(panel, file)}
      />
    </div>
  );
}
