import type { ReactNode } from 'react';
import { describeCandidate, type Candidate } from '../../../core/runs/suggest/candidates.ts';
import { Badge } from '../../components/Badge.tsx';
import { Paged } from '../../components/Paged.tsx';
import './Report.css';

/** What users can do, and the tool that covers each. */
export function Candidates({ candidates }: { candidates: readonly Candidate[] }): ReactNode {
  return (
    <Paged items={candidates}>
      {(candidate, index) => (
        <p key={index} className="report-row">
          <strong className="code">{candidate.coveredBy ?? candidate.name}</strong>{' '}
          <Badge tone={candidate.coveredBy ? 'ok' : 'neutral'}>
            {candidate.coveredBy ? 'covers it' : 'no tool'}
          </Badge>
          <span className="report-description quiet">{describeCandidate(candidate)}</span>
        </p>
      )}
    </Paged>
  );
}
