import { useMemo, type ReactNode } from 'react';
import { linesOf, UNSURE, type TraceLine } from '../../../core/trace/lines.ts';
import type { Trace } from '../../../core/tools/trace.ts';
import './TraceView.css';

/** What a call did besides returning. */
export function TraceView({ trace, origin }: { trace: Trace; origin: string }): ReactNode {
  const lines = useMemo(() => linesOf(trace, origin), [trace, origin]);
  return (
    <div className="trace" role="group" aria-label="Trace">
      {lines.length === 0 && <p className="quiet">No requests, errors or changes were seen.</p>}
      {lines.length > 0 && (
        <ul>
          {lines.map((line, index) => (
            <Line key={index} {...line} />
          ))}
        </ul>
      )}
      {trace.notes?.map((note) => (
        <p key={note} className="quiet">
          {note}
        </p>
      ))}
    </div>
  );
}

function Line({
  kind,
  label,
  text,
  detail,
  isFailure,
  unsure,
  frames,
  held,
}: TraceLine): ReactNode {
  const [first, ...rest] = frames ?? [];
  return (
    <li data-kind={kind} data-failure={isFailure || undefined} data-held={held && true}>
      <span className="trace-label">{label}</span>{' '}
      <div className="trace-text">
        <span className={kind === 'dialog' ? undefined : 'code'}>{text}</span>
        {unsure && <em className="quiet"> {UNSURE}</em>}
        {held?.requestBody && <pre className="trace-body">{held.requestBody}</pre>}
        {first && rest.length === 0 && <pre className="call-stack">{first}</pre>}
        {rest.length > 0 && (
          <details>
            <summary className="code quiet">{first}</summary>
            <pre className="call-stack">{rest.join('\n')}</pre>
          </details>
        )}
      </div>{' '}
      {detail && <span className="trace-detail">{detail}</span>}
    </li>
  );
}
