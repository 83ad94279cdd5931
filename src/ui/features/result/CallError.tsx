import type { ReactNode } from 'react';
import type { CallRecord } from '../../../core/calls/record.ts';
import { count } from '../../../core/base/text.ts';
import { clipped } from './clipped.ts';
import { OUTCOME_LOOKS } from './OutcomeBadge.tsx';
import { Thrown } from './Thrown.tsx';

const MAX_PROBLEMS = 20;

export function CallError({ record }: { record: CallRecord }): ReactNode {
  const { outcome, error, problems } = record;
  if (!error) return null;
  const isSaidBelow = problems || error.message === error.cause?.message;
  return (
    <div className="call-error" data-tone={OUTCOME_LOOKS[outcome].tone}>
      {outcome === 'threw' && <Thrown error={error} />}
      {outcome !== 'threw' && !isSaidBelow && <p>{clipped(error.message)}</p>}
      {outcome !== 'threw' && error.cause && <Thrown error={error.cause} label="Caught" />}
      {problems?.slice(0, MAX_PROBLEMS).map(({ pointer, message }, index) => (
        <p key={index}>
          {pointer && <code>{clipped(pointer)}: </code>}
          {clipped(message)}
        </p>
      ))}
      {problems && problems.length > MAX_PROBLEMS && (
        <p>And {count(problems.length - MAX_PROBLEMS, 'more problem')}.</p>
      )}
    </div>
  );
}
