import type { ReactNode } from 'react';
import { hasFailed, type TracedRequest } from '../../../core/tools/trace.ts';
import { duration } from '../../../core/base/text.ts';
import { SourceExcerpt } from '../source/SourceExcerpt.tsx';
import { JsonTree } from './JsonTree.tsx';

/** What a request sent and what came back, with its time and the line that sent it. */
export function RequestDetails({ request }: { request: TracedRequest }): ReactNode {
  const { requestBody, responseBody, durationMs, location, held } = request;
  return (
    <div className="trace-exchange">
      {requestBody && (
        <div>
          <p className="trace-part">{held ? 'Would have sent' : 'Sent'}</p>
          <JsonTree text={requestBody} label="Request body" compact />
        </div>
      )}
      <div>
        <p className="trace-part">
          Answer{' '}
          {durationMs !== undefined && <span className="quiet">after {duration(durationMs)}</span>}
        </p>
        {responseBody ? (
          <JsonTree text={responseBody} label="Response body" compact />
        ) : (
          <p className="quiet">{whyNoAnswer(request)}</p>
        )}
      </div>
      {location && <SourceExcerpt place={location} />}
    </div>
  );
}

function whyNoAnswer(request: TracedRequest): string {
  const { kind, held, pending, failure } = request;
  if (held) return 'It never left the browser.';
  if (pending) return 'None had come when the trace ended.';
  if (failure === 'aborted') return 'The page gave up the request.';
  if (failure) return 'None came. The server may be down, or CORS may have refused it.';
  if (kind !== 'fetch' && kind !== 'xhr') return `A ${kind} gives its script no answer to read.`;
  return hasFailed(request)
    ? 'It had no body.'
    : 'The body of a success shows only under a live result, and only if the page has read it.';
}
