import type { ReactNode } from 'react';
import type { CallRecord } from '../../../core/calls/record.ts';
import type { ThrownError } from '../../../core/tools/host.ts';
import { count } from '../../../core/wording.ts';
import { CopyButton } from '../../components/CopyButton.tsx';
import { OUTCOME_LOOKS } from './OutcomeBadge.tsx';

const MAX_LENGTH = 4000;
const MAX_PROBLEMS = 20;

/** A page decides how long its messages are. */
export function clipped(text: string): string {
  if (text.length <= MAX_LENGTH) return text;
  return `${text.slice(0, MAX_LENGTH)}… (${count(text.length - MAX_LENGTH, 'more character')})`;
}

export function CallError({ record }: { record: CallRecord }): ReactNode {
  const { outcome, error, problems } = record;
  if (!error) return null;
  return (
    <div className="call-error" data-tone={OUTCOME_LOOKS[outcome].tone}>
      {outcome === 'threw' && <Thrown error={error} />}
      {outcome !== 'threw' && !problems && <p>{clipped(error.message)}</p>}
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

function Thrown({ error: { name, message, stack = '' } }: { error: ThrownError }): ReactNode {
  const heading = [name, message].filter(Boolean).join(': ');
  const frames = stack.startsWith(heading) ? stack.slice(heading.length) : stack;
  return (
    <>
      <div className="row call-thrown">
        <p className="grow">
          <strong>{clipped(name)}</strong>
          {name && message && ': '}
          {clipped(message)}
        </p>
        <CopyButton
          label="Copy the error"
          text={() => `${heading}\n${frames.replace(/^\n/, '')}`}
        />
      </div>
      {frames.trim() && <pre className="call-stack">{clipped(frames).replace(/^\s+/gm, '')}</pre>}
    </>
  );
}
