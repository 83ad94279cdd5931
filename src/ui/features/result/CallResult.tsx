import { memo, useMemo, type ReactNode } from 'react';
import { dialogText } from '../../../core/calls/error-text.ts';
import { mayHaveActed, type CallRecord } from '../../../core/calls/record.ts';
import { Outline } from '../../../core/result/outline.ts';
import { contentOf, envelopeOf } from '../../../core/result/shapes.ts';
import { count, duration } from '../../../core/wording.ts';
import { Badge } from '../../components/Badge.tsx';
import { CallError } from './CallError.tsx';
import { clipped } from './clipped.ts';
import { JsonTree } from './JsonTree.tsx';
import { McpContentView } from './McpContentView.tsx';
import { OutcomeBadge } from './OutcomeBadge.tsx';
import './CallResult.css';

/** How a call ended: what really happened and, where that differs, what an agent gets. */
export const CallResult = memo(function CallResult({ record }: { record: CallRecord }): ReactNode {
  const { outcome, result, agentError, note, sent, durationMs, trace } = record;
  const { outline, envelope, content } = useMemo(() => {
    const outline = Outline.of(result ?? '');
    return outline ? { outline, envelope: envelopeOf(outline), content: contentOf(outline) } : {};
  }, [result]);
  const facts = [
    !sent ? 'The tool was not called' : durationMs > 0 && duration(durationMs),
    result !== undefined && count(result.length, 'character'),
  ];
  const json = result !== undefined && <JsonTree text={result} outline={outline} label="Result" />;

  return (
    <div key={record.id} className="call-result">
      <div className="row wrap">
        <OutcomeBadge outcome={outcome} />
        {envelope?.code && <Badge title="The result's code">{envelope.code.slice(0, 80)}</Badge>}
        {mayHaveActed(record) && (
          <Badge tone="warning" title="The call was sent, and no answer came">
            may have acted
          </Badge>
        )}
        {record.dryRun && (
          <Badge tone="info" title="It was sent with dryRun: true, as a preview">
            dry run
          </Badge>
        )}
        {envelope?.dryRun && !record.dryRun && (
          <Badge tone="info" title="The tool says that it changed nothing">
            dryRun
          </Badge>
        )}
        {envelope?.replayed && (
          <Badge tone="special" title="The tool knew the key, and repeated its earlier answer">
            replayed
          </Badge>
        )}
        <span className="quiet">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      {/* A failure's MCP content is its message. */}
      {!(outcome === 'error' && content) && <CallError record={record} />}
      {agentError && (
        <p className="call-aside">
          <strong>An agent gets{outcome === 'ok' ? ' an error instead' : ' only'}: </strong>
          <span className="code">{clipped(agentError)}</span>
        </p>
      )}
      {trace?.dialogs?.map((dialog, index) => (
        <p key={index} className="call-aside">
          {dialogText(dialog)}
        </p>
      ))}
      {note && <p className="call-aside">{clipped(note)}</p>}
      {content ? <McpContentView content={content}>{json}</McpContentView> : json}
    </div>
  );
});
