import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { SEVERITIES, type Severity } from '../../../core/runs/report/finding.ts';
import { countOf, describeCount } from '../../../core/runs/report/summary.ts';
import { count } from '../../../core/base/text.ts';
import { Button } from '../../components/Button.tsx';
import type { Report } from './report.ts';
import { SeverityIcon } from '../findings/SeverityIcon.tsx';

interface TotalsProps {
  report: Report;
  hidden: readonly Severity[];
  onHidden: (hidden: Severity[]) => void;
}

/** The count of each severity, which also shows or hides it, and what the tools cost a model. */
export function Totals({ report, hidden, onHidden }: TotalsProps): ReactNode {
  const toolCount = report.frames.reduce((sum, { tools }) => sum + tools.length, 0);
  return (
    <div className="toolbar wrap audit-totals">
      {SEVERITIES.map((severity) => {
        const isShown = !hidden.includes(severity);
        const amount = countOf(report.findings, severity);
        const label = describeCount(amount, severity);
        return (
          <Button
            key={severity}
            variant="quiet"
            aria-pressed={isShown}
            aria-label={label}
            title={`${isShown ? 'Hide' : 'Show'} ${label}`}
            onClick={() =>
              onHidden(isShown ? [...hidden, severity] : hidden.filter((s) => s !== severity))
            }
          >
            <SeverityIcon severity={severity} />
            {amount.toLocaleString('en-US')}
          </Button>
        );
      })}
      <span
        className="row quiet audit-cost"
        title={`Context cost: an estimate of what offering ${count(toolCount, 'tool')} adds to each model request`}
      >
        {report.pending && <CircleDashed role="img" aria-label="Still checking" />}
        Context: ≈{count(report.cost, 'token')}
      </span>
    </div>
  );
}
