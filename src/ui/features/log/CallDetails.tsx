import { Code, Terminal } from 'lucide-react';
import { memo, useEffect, useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { asCommand, asJavaScript } from '../../../core/calls/log/copy-as.ts';
import { unpack, type LogEntry, type LogRow } from '../../../core/calls/log/entry.ts';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import { CopyButton } from '../../components/CopyButton.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { CallResult } from '../result/CallResult.tsx';
import { clipped } from '../result/clipped.ts';
import { JsonTree } from '../result/JsonTree.tsx';
import { CallProgress } from '../result/ResultRegion.tsx';
import { callsUnderWay } from './log-hooks.ts';
import { logOf } from './record-call.ts';
import { Replay } from './Replay.tsx';
import { SecretFields } from './SecretFields.tsx';
import { CALLER_NAMES } from './labels.ts';

interface CallDetailsProps {
  row: LogRow;
  onReplayed: (original: string, replayed: string) => void;
}

interface Read {
  entry?: LogEntry;
  isUnderWay?: boolean;
  failure?: string;
}

/** Reads a whole call from storage. Until it is there, the previous one stays in view, disabled. */
export const CallDetails = memo(function CallDetails({ row, onReplayed }: CallDetailsProps) {
  const { id, owner } = row;
  const panel = usePanel();
  const log = logOf(panel);
  const underWay = useStore(callsUnderWay(panel), (calls) => calls[id]);
  const [{ entry, isUnderWay, failure }, setRead] = useState<Read>({});
  useEffect(() => {
    let isWanted = true;
    void log
      .lines([id])
      .then(([line]) =>
        line ? { entry: unpack(line), isUnderWay: !!owner } : { failure: 'It has left the log.' },
      )
      .catch((error: unknown) => ({ failure: messageOf(error) }))
      .then((read) => isWanted && setRead(read));
    return () => void (isWanted = false);
  }, [log, id, owner, row.sent, row.size]);

  if (failure) return <Notice tone="error">The call could not be read. {failure}</Notice>;
  if (!entry) return null;
  return (
    <section key={entry.id} className="view" aria-label="Call details" inert={entry.id !== id}>
      <Replay entry={entry} isUnderWay={isUnderWay} onReplayed={onReplayed}>
        <CopyButton icon={Code} label="Copy as JavaScript" text={() => asJavaScript(entry)} />
        <CopyButton icon={Terminal} label="Copy as a CLI command" text={() => asCommand(entry)} />
      </Replay>
      <div className="scroll">
        <div className="stack padded">
          <h2 className="code log-title">{clipped(entry.tool)}</h2>
          {isUnderWay ? (
            <CallProgress
              phase={underWay?.phase ?? (entry.sent ? 'running' : 'asking')}
              startedAt={entry.startedAt}
              onCancel={underWay?.cancel}
            />
          ) : (
            <CallResult key={entry.id} record={entry} />
          )}
          <Arguments entry={entry} />
          <Facts entry={entry} />
        </div>
      </div>
    </section>
  );
});

function Arguments({ entry }: { entry: LogEntry }): ReactNode {
  const { args } = entry;
  const text = useMemo(() => JSON.stringify(args), [args]);
  return (
    <>
      <h3>Arguments</h3>
      <JsonTree text={text} label="Arguments" />
      {entry.passwords && <SecretFields entry={entry} />}
    </>
  );
}

function Facts({ entry }: { entry: LogEntry }): ReactNode {
  const facts: Record<string, ReactNode> = {
    Time: new Date(entry.startedAt).toLocaleString(),
    Caller: CALLER_NAMES[entry.caller],
    Origin: entry.origin,
    Page: clipped(entry.url),
    Frame: entry.frame && clipped(describeFrame(entry.frame)),
    Source: entry.source,
    Effect: (
      <EffectBadge effect={entry.partial && entry.effect === 'write' ? 'unknown' : entry.effect} />
    ),
    Scope: entry.scope && <code>{entry.scope}</code>,
    'Schema hash': <code>{entry.schemaHash}</code>,
  };
  return (
    <dl className="log-facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt className="quiet">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
