import { memo, useMemo, type ReactNode } from 'react';
import { mayHaveActed, type CallRecord } from '../../../core/calls/record.ts';
import { Outline } from '../../../core/calls/result/outline.ts';
import { contentOf, envelopeOf } from '../../../core/calls/result/shapes.ts';
import { suspectedReads } from '../../../core/calls/trace/findings.ts';
import { count, duration } from '../../../core/base/text.ts';
import { Badge } from '../../components/Badge.tsx';
import { Notice } from '../../components/Notice.tsx';
import { AllowReads } from '../reads/AllowReads.tsx';
import { SourceExcerpt } from '../source/SourceExcerpt.tsx';
import { CallError } from './CallError.tsx';
import { clipped } from './clipped.ts';
import { FindingBadge } from './FindingBadge.tsx';
import { JsonTree } from './JsonTree.tsx';
import { McpContentView } from './McpContentView.tsx';
import { OutcomeBadge } from './OutcomeBadge.tsx';
import { TraceView } from './TraceView.tsx';
import './CallResult.css';

/** How a call ended: what really happened and, where that differs, what an agent gets. */
export const CallResult = memo(function CallResult({ record }: { record: CallRecord }): ReactNode {
  const { outcome, result, agentError, note, sent, durationMs, trace, findings, location } = record;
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
    <div className="call-result">
      <div className="row wrap">
        <OutcomeBadge outcome={outcome} />
        {findings?.map((finding) => (
          <FindingBadge key={finding.rule} finding={finding} />
        ))}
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
      {findings?.map(({ rule, severity, message }) => (
        <Notice key={rule} tone={severity}>
          {message}
        </Notice>
      ))}
      {findings?.some(({ held }) => held) && (
        <AllowReads
          tool={{ origin: record.origin, name: record.tool }}
          lines={suspectedReads(record)}
        />
      )}
      {/* A failure's MCP content is its message. */}
      {!(outcome === 'error' && content && !record.error?.cause) && (
        <CallError key={record.id} record={record} />
      )}
      {location && <SourceExcerpt place={location} />}
      {agentError && (
        <p className="call-aside">
          <strong>An agent gets{outcome === 'ok' ? ' an error instead' : ' only'}: </strong>
          <span className="code">{clipped(agentError)}</span>
        </p>
      )}
      {note && <p className="call-aside">{clipped(note)}</p>}
      {content ? (
        <McpContentView key={record.id} content={content}>
          {json}
        </McpContentView>
      ) : (
        json
      )}
      {trace && <TraceView trace={trace} id={record.id} origin={record.origin} />}
    </div>
  );
});
