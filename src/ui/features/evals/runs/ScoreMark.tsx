import { CircleCheck, CircleMinus, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { CAUSE_LABELS, type Score } from '../../../../core/evals/report.ts';
import { Badge } from '../../../components/Badge.tsx';

const LOOKS = {
  passed: { tone: 'ok', icon: CircleCheck },
  failed: { tone: 'error', icon: CircleX },
  skipped: { tone: 'neutral', icon: CircleMinus },
} as const;

/** A case's verdict, as its pass rate where it ran more than once. */
export function ScoreMark({
  score: { status, cause, passes, scored },
}: {
  score: Score;
}): ReactNode {
  if (cause && cause !== 'wrong') {
    return (
      <Badge tone="warning" icon={TriangleAlert}>
        {CAUSE_LABELS[cause]}
      </Badge>
    );
  }
  return <Badge {...LOOKS[status]}>{scored > 1 ? `${passes}/${scored} passed` : status}</Badge>;
}
