import { useState, type ReactNode } from 'react';
import { originOf } from '../../../core/base/sites.ts';
import type { ReportFile } from '../../../core/runs/export/full-report.ts';
import { SEVERITIES, type Finding, type Severity } from '../../../core/runs/report/finding.ts';
import { countOf, describeCount } from '../../../core/runs/report/summary.ts';
import { Button } from '../../components/Button.tsx';
import { CopyButton } from '../../components/CopyButton.tsx';
import { Disclosure } from '../../components/Disclosure.tsx';
import { Paged } from '../../components/Paged.tsx';
import { FindingFacts } from '../findings/FindingDetails.tsx';
import { SeverityIcon } from '../findings/SeverityIcon.tsx';
import { Requests } from '../result/TraceView.tsx';
import { SourceExcerpt } from '../source/SourceExcerpt.tsx';
import './Report.css';

const FILTER_FROM = 6;

interface ReportFindingsProps {
  report: ReportFile;
  /** What the reader can do about a finding. */
  actionsOf?: (finding: Finding) => ReactNode;
}

/** The findings of a saved report. The worst one starts open. */
export function ReportFindings({
  report: { findings, rules, targets },
  actionsOf,
}: ReportFindingsProps): ReactNode {
  const [query, setQuery] = useState('');
  const [hidden, setHidden] = useState<Severity[]>([]);
  const shown = [...findings.entries()].filter(
    ([, { severity, tool, rule, message }]) =>
      !hidden.includes(severity) &&
      `${tool} ${rule} ${message}`.toLowerCase().includes(query.toLowerCase()),
  );
  const toggle = (severity: Severity): void =>
    setHidden(
      hidden.includes(severity)
        ? hidden.filter((each) => each !== severity)
        : [...hidden, severity],
    );
  return (
    <>
      {findings.length >= FILTER_FROM && (
        <div className="toolbar wrap">
          <input
            type="search"
            className="grow report-filter"
            aria-label="Filter the findings"
            placeholder="Filter"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
          {SEVERITIES.filter((severity) => countOf(findings, severity) > 0).map((severity) => (
            <Button
              key={severity}
              variant="quiet"
              aria-pressed={!hidden.includes(severity)}
              onClick={() => toggle(severity)}
            >
              <SeverityIcon severity={severity} />
              {describeCount(countOf(findings, severity), severity)}
            </Button>
          ))}
        </div>
      )}
      {shown.length === 0 && (
        <p className="quiet padded">{findings.length > 0 ? 'Nothing matches.' : 'No findings.'}</p>
      )}
      <Paged items={shown}>
        {([index, finding]) => (
          <Disclosure
            key={index}
            open={index === 0 && (finding.severity !== 'info' || findings.length === 1)}
            data-rule={finding.rule}
            summary={<Headline {...finding} />}
          >
            <Body finding={finding} rules={rules} origin={originOf(targets[0] ?? '')}>
              {actionsOf?.(finding)}
            </Body>
          </Disclosure>
        )}
      </Paged>
    </>
  );
}

function Headline({ severity, tool, message, rule }: Finding): ReactNode {
  return (
    <>
      <SeverityIcon severity={severity} label={severity} />
      <span className="grow">
        {tool && <strong className="code">{tool}</strong>} {message}
      </span>
      <span className="quiet code finding-rule">{rule}</span>
    </>
  );
}

interface BodyProps extends Pick<ReportFile, 'rules'> {
  finding: Finding;
  origin?: string;
  children: ReactNode;
}

function Body({ finding, rules, origin, children }: BodyProps): ReactNode {
  const { rule, requests, location, repeat } = finding;
  return (
    <div className="stack finding">
      <FindingFacts
        finding={finding}
        rule={rules.find(({ id }) => id === rule)}
        facts={{ Tool: undefined, Registered: undefined, Rule: rule }}
      >
        {children}
        {requests?.length ? <Requests requests={requests} origin={origin} /> : undefined}
        {location && <SourceExcerpt place={location} />}
        {repeat && (
          <div>
            <h3>Repeat</h3>
            <div className="row report-command">
              <pre className="grow">{repeat}</pre>
              <CopyButton label="Copy the command" text={() => repeat} />
            </div>
          </div>
        )}
      </FindingFacts>
    </div>
  );
}
