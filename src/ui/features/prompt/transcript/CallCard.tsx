import { Hand, LoaderCircle, PencilLine } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { CallPhase } from '../../../../core/calls/pipeline.ts';
import { isJsonObject } from '../../../../core/json/value.ts';
import { Badge } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { usePanel } from '../../../hooks.ts';
import { CallResult } from '../../result/CallResult.tsx';
import { JsonTree } from '../../result/JsonTree.tsx';
import { OutcomeBadge } from '../../result/OutcomeBadge.tsx';
import { CallProgress } from '../../result/ResultRegion.tsx';
import type { CallEntry } from '../conversation/conversation.ts';
import { Fold } from './Fold.tsx';

const GLIMPSE_CHARS = 200;

interface CallCardProps {
  call: CallEntry;
  /** Its run is still under way. */
  isLive: boolean;
}

export const CallCard = memo(function CallCard({ call, isLive }: CallCardProps): ReactNode {
  const { asked, tool, record, phase } = call;
  const name = tool?.name ?? asked.name;
  const glimpse = isJsonObject(asked.args)
    ? Object.entries(asked.args)
        .filter(([key]) => key !== 'idempotencyKey')
        .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
    : [];
  const summary = (
    <>
      <code className="truncate call-card-name">{name}</code>
      <code className="truncate grow quiet">{glimpse.join(', ').slice(0, GLIMPSE_CHARS)}</code>
      {record ? <OutcomeBadge outcome={record.outcome} /> : <Status {...{ phase, isLive }} />}
    </>
  );
  return (
    <div className="call-card" data-tool={name} data-outcome={record?.outcome}>
      <Fold summary={summary}>{() => <CallDetails call={call} />}</Fold>
      {record?.error && record.outcome !== 'denied' && record.outcome !== 'cancelled' && (
        <p className="call-card-note quiet">
          {record.error.message.slice(0, GLIMPSE_CHARS)}
          {record.outcome === 'threw' && ' (The model is not told this.)'}
        </p>
      )}
      {isLive && !record && phase === 'waiting' && (
        <div className="call-card-note">
          <CallProgress phase={phase} />
        </div>
      )}
    </div>
  );
});

function Status({ phase, isLive }: { phase?: CallPhase; isLive: boolean }): ReactNode {
  if (!isLive) return <Badge title="It is not known whether this call ran">interrupted</Badge>;
  if (!phase) return <Badge>queued</Badge>;
  if (phase === 'asking' || phase === 'waiting') {
    return (
      <Badge tone="warning" icon={Hand}>
        your turn
      </Badge>
    );
  }
  return (
    <Badge tone="info">
      <LoaderCircle className="call-spinner" /> running
    </Badge>
  );
}

function CallDetails({ call: { asked, tool, record, response } }: { call: CallEntry }): ReactNode {
  const panel = usePanel();
  const args = record?.args ?? asked.args;
  const edit = async (): Promise<void> =>
    (await import('../../form/open-in-form.ts')).openInForm(
      panel,
      tool!,
      isJsonObject(args) ? args : {},
    );
  return (
    <>
      <div className="row">
        <h2 className="grow">Arguments</h2>
        {tool && (
          <Button variant="quiet" icon={PencilLine} data-agent-action="call.edit" onClick={edit}>
            Open in form
          </Button>
        )}
      </div>
      <JsonTree text={typeof args === 'string' ? args : JSON.stringify(args)} label="Arguments" />
      {record && <CallResult record={record} />}
      {response && (
        <Fold summary="What the model got">
          {() => <JsonTree text={JSON.stringify(response)} label="What the model got" />}
        </Fold>
      )}
    </>
  );
}
