import { CircleCheck, CircleMinus, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  CAUSE_LABELS,
  scoreOf,
  warningsOf,
  wasStopped,
  type CaseResult,
} from '../../../../core/evals/report/report.ts';
import { Badge } from '../../../components/Badge.tsx';

const LOOKS = {
  passed: { tone: 'ok', icon: CircleCheck },
  doubtful: { tone: 'warning', icon: TriangleAlert },
  failed: { tone: 'error', icon: CircleX },
  skipped: { tone: 'neutral', icon: CircleMinus },
} as const;

/** A case's verdict, as its pass rate where it ran more than once. */
export function ScoreMark({ result }: { result: CaseResult }): ReactNode {
  const { status, cause, passes, scored } = scoreOf(result);
  if (!cause && wasStopped(result)) return <Badge {...LOOKS.skipped}>unfinished</Badge>;
  if (cause && cause !== 'wrong') {
    return (
      <Badge tone="warning" icon={TriangleAlert}>
        {CAUSE_LABELS[cause]}
      </Badge>
    );
  }
  const warnings = status === 'passed' ? warningsOf(result) : [];
  const looks =
    warnings.length > 0 ? { ...LOOKS.doubtful, title: warnings.join('\n') } : LOOKS[status];
  return <Badge {...looks}>{scored > 1 ? `${passes}/${scored} passed` : status}</Badge>;
}
