import { ChevronDown, ChevronRight, ScanSearch } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { CallRecord } from '../../../core/calls/record.ts';
import type { PageChange, Trace, TracedRequest } from '../../../core/tools/trace.ts';
import { linesOf, UNSURE, type TraceLine } from '../../../core/calls/trace/lines.ts';
import { Button } from '../../components/Button.tsx';
import { useActiveTab } from '../../hooks.ts';
import { RequestDetails } from './RequestDetails.tsx';
import './TraceView.css';

/** What a call did besides returning. */
export function TraceView({
  trace,
  id,
  origin,
}: { trace: Trace } & Pick<CallRecord, 'id' | 'origin'>): ReactNode {
  const lines = useMemo(() => linesOf(trace, origin), [trace, origin]);
  return (
    <div className="trace" role="group" aria-label="Trace">
      {lines.length === 0 && <p className="quiet">No requests, errors or changes were seen.</p>}
      {lines.length > 0 && (
        <ul>
          {lines.map((line, index) =>
            line.request ? (
              <RequestLine key={`${id} ${index}`} {...line} />
            ) : (
              <Line key={index} {...line} />
            ),
          )}
        </ul>
      )}
      {trace.page && <ShowInPage key={id} callId={id} page={trace.page} />}
      {trace.notes?.map((note) => (
        <p key={note} className="quiet">
          {note}
        </p>
      ))}
    </div>
  );
}

/** Some requests, as a trace shows them. */
export function Requests({
  requests,
  origin = '',
}: {
  requests: TracedRequest[];
  origin?: string;
}): ReactNode {
  return (
    <div className="trace" role="group" aria-label="Requests">
      <ul>
        {linesOf({ requests }, origin).map((line, index) => (
          <RequestLine key={index} {...line} />
        ))}
      </ul>
    </div>
  );
}

/** One that explains a failure, or that was held, starts open. */
function RequestLine({ label, text, detail, isFailure, unsure, request }: TraceLine): ReactNode {
  const { held, requestBody, responseBody } = request!;
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? Boolean((isFailure && responseBody) || (held && requestBody));
  return (
    <li className="trace-request" data-kind="request">
      <button
        type="button"
        className="trace-line"
        aria-expanded={isOpen}
        data-agent-action="trace.request"
        data-failure={isFailure || undefined}
        data-held={held}
        onClick={() => setChosen(!isOpen)}
      >
        <span className="trace-label">
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          {label}
        </span>{' '}
        <span className="trace-text">
          <span className="code">{text}</span>
          {unsure && <em className="quiet"> {UNSURE}</em>}
        </span>{' '}
        {detail && <span className="trace-detail">{detail}</span>}
      </button>
      {isOpen && <RequestDetails request={request!} />}
    </li>
  );
}

function Line({ kind, label, text, detail, isFailure, unsure, frames }: TraceLine): ReactNode {
  const [first, ...rest] = frames ?? [];
  return (
    <li className="trace-line" data-kind={kind} data-failure={isFailure || undefined}>
      <span className="trace-label">{label}</span>{' '}
      <div className="trace-text">
        <span className={kind === 'dialog' || kind === 'page' ? undefined : 'code'}>{text}</span>
        {unsure && <em className="quiet"> {UNSURE}</em>}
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

function ShowInPage({ callId, page }: { callId: string; page: PageChange }): ReactNode {
  const tab = useActiveTab();
  const [isMissing, setIsMissing] = useState(false);
  if (!tab || page.added.length + page.removed.length === 0) return null;
  return (
    <div className="row wrap">
      <Button
        icon={ScanSearch}
        repeatable
        data-agent-action="trace.highlight"
        onClick={async () => setIsMissing(!(await tab.host.highlightChanges(callId)))}
      >
        Show in the page
      </Button>
      <output className="quiet">{isMissing && 'The page no longer has those places.'}</output>
    </div>
  );
}
