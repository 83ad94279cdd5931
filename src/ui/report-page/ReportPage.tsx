import { CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReportFile } from '../../core/runs/export/full-report.ts';
import { Badge } from '../components/Badge.tsx';
import { Notice } from '../components/Notice.tsx';
import { Candidates } from '../features/report/Candidates.tsx';
import { Catalogue } from '../features/report/Catalogue.tsx';
import { MapPicture } from '../features/report/MapPicture.tsx';
import { ReportFindings } from '../features/report/ReportFindings.tsx';
import { ReportGaps, ReportWrites } from '../features/report/ReportLists.tsx';
import { Changes } from './Changes.tsx';
import { EvalResults } from './EvalResults.tsx';
import './ReportPage.css';

export function ReportPage({ report }: { report: ReportFile }): ReactNode {
  const { command, changes, app, evals, candidates, writes, gaps } = report;
  const noWrites = <p className="report-row quiet">None: no call wrote to the app.</p>;
  const sections = Object.entries({
    'What to fix': <ReportFindings report={report} />,
    Changes: changes && <Changes changes={changes} />,
    Map: app?.routes?.length && <MapPicture routes={app.routes} tools={app.tools} />,
    Tools: app && <Catalogue app={app} />,
    Evals: evals?.map((table, index) => <EvalResults key={index} table={table} />),
    'Not covered yet': candidates?.length && <Candidates candidates={candidates} />,
    'Real writes':
      writes.length > 0 ? <ReportWrites writes={writes} /> : command !== 'lint' && noWrites,
    'Not checked': gaps.length > 0 && <ReportGaps gaps={gaps} />,
  })
    .filter(([, content]) => content)
    .map(([title, content]) => ({ title, content, id: title.toLowerCase().replaceAll(' ', '-') }));
  return (
    <div className="report-page">
      <Verdict {...report} />
      <nav aria-label="Sections">
        {sections.map(({ id, title }) => (
          <a key={id} href={`#${id}`}>
            {title}
          </a>
        ))}
      </nav>
      <main>
        {sections.map(({ id, title, content }) => (
          <div key={id} id={id}>
            <h2>{title}</h2>
            {content}
          </div>
        ))}
      </main>
    </div>
  );
}

function Verdict({
  verdict,
  command,
  summary,
  targets,
  createdAt,
  steps = [],
  failures,
}: ReportFile): ReactNode {
  const [tone, Icon, word] =
    verdict === 'pass' ? ['ok', CircleCheck, 'Passed'] : ['error', CircleX, 'Failed'];
  const time =
    createdAt &&
    new Date(createdAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <header className="stack" data-tone={tone}>
      <p className="quiet">{[`Toolscope ${command}`, ...targets, time].join(' · ')}</p>
      <h1 className="row">
        <Icon />
        {word}
      </h1>
      <p>{summary}</p>
      {failures.map((failure) => (
        <Notice key={failure} tone="error">
          {failure}
        </Notice>
      ))}
      {steps.length > 0 && (
        <ul className="report-steps">
          {steps.map((step) => (
            <li key={step.name}>
              <strong>{step.name}</strong>{' '}
              <Badge tone={step.verdict === 'pass' ? 'ok' : 'error'}>{step.verdict}</Badge>
              <p className="quiet">{step.summary}</p>
            </li>
          ))}
        </ul>
      )}
    </header>
  );
}
