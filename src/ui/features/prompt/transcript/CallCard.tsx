import { Hand, LoaderCircle, PencilLine } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { dialogNotes } from '../../../../core/agent/response.ts';
import { wasSent } from '../../../../core/agent/step.ts';
import { unanswered } from '../../../../core/calls/classify.ts';
import { type CallPhase, mayHaveActed } from '../../../../core/calls/record.ts';
import { isJsonObject } from '../../../../core/base/json/value.ts';
import { MASK } from '../../../../core/secrets/masked.ts';
import { Badge } from '../../../components/Badge.tsx';
import { Button } from '../../../components/Button.tsx';
import { usePanel } from '../../../hooks.ts';
import { CallResult } from '../../result/CallResult.tsx';
import { FindingBadge } from '../../result/FindingBadge.tsx';
import { JsonTree } from '../../result/JsonTree.tsx';
import { OutcomeBadge } from '../../result/OutcomeBadge.tsx';
import { CallProgress } from '../../result/ResultRegion.tsx';
import type { CallEntry } from '../conversation/conversation.ts';
import { Fold } from './Fold.tsx';

const GLIMPSE_CHARS = 200;
const NOTE_CHARS = 400;
const UNANSWERED = unanswered('gone', 'The run ended before the tool answered. It may have acted.');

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
  const note = noteOn(call, isLive);
  const summary = (
    <>
      <code className="truncate call-card-name">{name}</code>
      <code className="truncate grow quiet">{glimpse.join(', ').slice(0, GLIMPSE_CHARS)}</code>
      {record?.dryRun && <Badge tone="info">dry run</Badge>}
      <FindingBadge finding={record?.findings?.[0]} />
      {record ? <OutcomeBadge outcome={record.outcome} /> : <Status {...{ phase, isLive }} />}
    </>
  );
  return (
    <div className="call-card" data-tool={name} data-outcome={record?.outcome}>
      <Fold summary={summary}>{() => <CallDetails call={call} />}</Fold>
      {note && (
        <p className="call-card-note quiet" data-uncertain={isUncertain(call, isLive) || undefined}>
          {note}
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

function isUncertain(call: CallEntry, isLive: boolean): boolean {
  return call.record ? mayHaveActed(call.record) : !isLive && wasSent(call);
}

/** What the user should know without opening the card. */
function noteOn(call: CallEntry, isLive: boolean): string | undefined {
  const { record } = call;
  if (!record) {
    if (isLive) return undefined;
    return wasSent(call) ? UNANSWERED.error?.message : 'This call was never sent.';
  }
  const { outcome, error } = record;
  const message = error?.name === 'Denied' ? undefined : error?.message.slice(0, NOTE_CHARS);
  const threw = outcome === 'threw' && '(The model is not told this.)';
  return [message, threw, ...dialogNotes(record)].filter(Boolean).join(' ');
}

function Status({ phase, isLive }: { phase?: CallPhase; isLive: boolean }): ReactNode {
  if (!isLive) return <Badge>interrupted</Badge>;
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

function CallDetails({
  call: { asked, tool, start, record, response },
}: {
  call: CallEntry;
}): ReactNode {
  const panel = usePanel();
  const args = (record ?? start ?? asked).args;
  const edit = async (): Promise<void> => {
    // A saved call has masks in place of its secrets, which must not be sent as values.
    const fields = Object.entries(isJsonObject(args) ? args : {});
    const usable = fields.filter(([, value]) => !JSON.stringify(value).includes(MASK));
    const { openInForm } = await import('../../form/open-in-form.ts');
    openInForm(panel, tool!, Object.fromEntries(usable), record ?? (start && UNANSWERED));
  };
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
