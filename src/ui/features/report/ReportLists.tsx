import type { ReactNode } from 'react';
import type { ReportFile } from '../../../core/runs/export/full-report.ts';
import { Disclosure } from '../../components/Disclosure.tsx';
import { Paged } from '../../components/Paged.tsx';
import { Requests } from '../result/TraceView.tsx';

export function ReportWrites({ writes }: Pick<ReportFile, 'writes'>): ReactNode {
  return (
    <Paged items={writes}>
      {({ tool, args, requests }, index) => (
        <Disclosure
          key={index}
          summary={
            <span className="code grow">
              <strong>{tool}</strong> {JSON.stringify(args)}
            </span>
          }
        >
          {requests.length > 0 ? (
            <Requests requests={requests} />
          ) : (
            <p className="quiet">It wrote in the page, with no request.</p>
          )}
        </Disclosure>
      )}
    </Paged>
  );
}

export function ReportGaps({ gaps }: Pick<ReportFile, 'gaps'>): ReactNode {
  return (
    <Paged items={gaps}>
      {({ message }, index) => (
        <p key={index} className="report-row">
          {message}
        </p>
      )}
    </Paged>
  );
}
