import { useState, type ReactNode } from 'react';
import { visibleJson } from '../../../core/agent/visible-json.ts';
import { tryParseJson } from '../../../core/base/json/try-parse.ts';
import { REFUSED, type HeldAnswer } from '../../../core/tools/guarding.ts';
import { UNSURE } from '../../../core/calls/trace/lines.ts';
import { readLinesOf } from '../../../core/calls/trace/writes.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import type { HeldWrite } from '../../panel.ts';
import { AllowReads } from '../reads/AllowReads.tsx';
import { borrowFocus } from './borrow-focus.ts';
import './ApprovalCard.css';

const ERRORS: [HeldAnswer, string][] = [
  [500, '500 Server error'],
  [400, '400 Bad request'],
  [401, '401 Signed out'],
  [404, '404 Not found'],
  [429, '429 Too many requests'],
  ['offline', 'No connection'],
];

/** Shows the first write that waits for the user. `others` more wait behind it. */
export default function HeldWriteCard({
  write,
  others,
}: {
  write: HeldWrite;
  others: number;
}): ReactNode {
  const { tool, isRead, request, release } = write;
  const { kind, method, url, requestBody, unsure } = request;
  const [error, setError] = useState(0);
  return (
    <section
      ref={borrowFocus}
      className="approval held-write"
      aria-label="Held write"
      data-tone="warning"
      tabIndex={-1}
    >
      <header>
        <div className="row">
          <h2 className="grow">
            Send this write of <code>{tool.name}</code>?
          </h2>
          {others > 0 && <Badge>{others} more</Badge>}
        </div>
        <p className="quiet">
          {isRead && 'The tool is marked as a read. '}Nothing has been sent yet.
          {unsure && ` It ${UNSURE}.`}
        </p>
      </header>
      <section className="approval-body stack" aria-label="What will be sent" tabIndex={0}>
        <p className="code">
          <strong>{method}</strong> {url}
        </p>
        {requestBody && <pre className="approval-arguments">{laidOut(requestBody)}</pre>}
      </section>
      <div className="row wrap">
        <Button variant="primary" data-agent-action="request.send" onClick={() => release('send')}>
          Send
        </Button>
        <Button
          title={`The page gets the status ${REFUSED}`}
          data-agent-action="request.block"
          onClick={() => release(REFUSED)}
        >
          Block
        </Button>
        {(kind === 'fetch' || kind === 'xhr') && (
          <div className="row">
            <Button data-agent-action="request.answer" onClick={() => release(ERRORS[error]![0])}>
              Answer with an error
            </Button>
            <select
              aria-label="Error"
              value={error}
              onChange={({ target }) => setError(Number(target.value))}
            >
              {ERRORS.map(([answer, label], index) => (
                <option key={answer} value={index}>
                  {label}
                </option>
              ))}
            </select>
          </div>
        )}
      </div>
      {isRead && (
        <AllowReads
          tool={tool}
          lines={readLinesOf([request], tool.origin)}
          onAllowed={() => release('send-as-read')}
        />
      )}
    </section>
  );
}

/** JSON is indented, unless reading it would change what it says. */
function laidOut(body: string): string {
  const value = /^\s*[[{]/.test(body) ? tryParseJson(body) : undefined;
  const isExact = value !== undefined && JSON.stringify(value) === body;
  return isExact ? visibleJson(value) : body;
}
