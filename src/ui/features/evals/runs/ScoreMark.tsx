import { CircleCheck, CircleMinus, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { intervalText, rateText } from '../../../../core/runs/evals/report/rate.ts';
import {
  CAUSE_LABELS,
  scoreOf,
  warningsOf,
  wasStopped,
  type CaseResult,
} from '../../../../core/runs/evals/report/report.ts';
import { Badge } from '../../../components/Badge.tsx';

const LOOKS = {
  passed: { tone: 'ok', icon: CircleCheck },
  doubtful: { tone: 'warning', icon: TriangleAlert },
  failed: { tone: 'error', icon: CircleX },
  skipped: { tone: 'neutral', icon: CircleMinus },
} as const;

interface ScoreMarkProps {
  result: CaseResult;
  /** Shows the rate's interval beside it. Otherwise that is only in its tooltip. */
  withInterval?: boolean;
}

/** A case's verdict, as its pass rate where it ran more than once. */
export function ScoreMark({ result, withInterval }: ScoreMarkProps): ReactNode {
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
  const looks = LOOKS[warnings.length > 0 ? 'doubtful' : status];
  const tally = { passes, scored };
  const title = [...(scored > 1 ? [rateText(tally)] : []), ...warnings].join('\n') || undefined;
  return (
    <>
      <Badge {...looks} title={title}>
        {scored > 1 ? `${passes}/${scored} passed` : status}
      </Badge>
      {withInterval && scored > 1 && (
        <span className="eval-interval quiet">{intervalText(tally)}</span>
      )}
    </>
  );
}
