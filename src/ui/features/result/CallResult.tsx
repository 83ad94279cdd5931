import { memo, useMemo, type ReactNode } from 'react';
import type { CallRecord } from '../../../core/calls/record.ts';
import { Outline } from '../../../core/result/outline.ts';
import { contentOf, envelopeOf } from '../../../core/result/shapes.ts';
import { count, duration } from '../../../core/wording.ts';
import { Badge } from '../../components/Badge.tsx';
import { CallError, clipped } from './CallError.tsx';
import { JsonTree } from './JsonTree.tsx';
import { McpContentView } from './McpContentView.tsx';
import { OutcomeBadge } from './OutcomeBadge.tsx';
import './CallResult.css';

/** How a call ended: what really happened and, where that differs, what an agent gets. */
export const CallResult = memo(function CallResult({ record }: { record: CallRecord }): ReactNode {
  const { outcome, result, agentError, note } = record;
  const { outline, envelope, content } = useMemo(() => {
    const outline = Outline.of(result ?? '');
    return outline ? { outline, envelope: envelopeOf(outline), content: contentOf(outline) } : {};
  }, [result]);
  const wasSent = outcome !== 'invalid' && outcome !== 'denied';
  const json = result !== undefined && <JsonTree text={result} outline={outline} label="Result" />;

  return (
    <div key={record.id} className="call-result">
      <div className="row wrap">
        <OutcomeBadge outcome={outcome} />
        {envelope?.code && <Badge title="The result's code">{envelope.code.slice(0, 80)}</Badge>}
        {envelope?.dryRun && (
          <Badge tone="info" title="The tool says that it changed nothing">
            dryRun
          </Badge>
        )}
        {envelope?.replayed && (
          <Badge tone="special" title="The tool knew the key, and repeated its earlier answer">
            replayed
          </Badge>
        )}
        <span className="quiet">
          {wasSent ? duration(record.durationMs) : 'The tool was not called'}
          {result !== undefined && ` · ${count(result.length, 'character')}`}
        </span>
      </div>
      {/* A failure's MCP content is its message. */}
      {!(outcome === 'error' && content) && <CallError record={record} />}
      {agentError && (
        <p className="call-aside">
          <strong>An agent gets{outcome === 'threw' ? ' only' : ' an error instead'}: </strong>
          <span className="code">{clipped(agentError)}</span>
        </p>
      )}
      {note && <p className="call-aside">{clipped(note)}</p>}
      {content ? <McpContentView content={content}>{json}</McpContentView> : json}
    </div>
  );
});
