import { Code, Terminal } from 'lucide-react';
import { memo, useEffect, useMemo, useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/errors.ts';
import { asCommand, asJavaScript } from '../../../core/log/copy-as.ts';
import { unpack, type LogEntry } from '../../../core/log/entry.ts';
import { CopyButton } from '../../components/CopyButton.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { clipped } from '../result/CallError.tsx';
import { CallResult } from '../result/CallResult.tsx';
import { JsonTree } from '../result/JsonTree.tsx';
import { logOf } from './record-call.ts';
import { Replay } from './Replay.tsx';
import { CALLER_NAMES } from './wording.ts';

interface CallDetailsProps {
  id: string;
  onReplayed: (original: string, replayed: string) => void;
}

/** Reads a whole call from storage. The one before stays in view, out of reach, until it is there. */
export const CallDetails = memo(function CallDetails({ id, onReplayed }: CallDetailsProps) {
  const log = logOf(usePanel());
  const [{ entry, failure }, setRead] = useState<{ entry?: LogEntry; failure?: string }>({});
  useEffect(() => {
    let isWanted = true;
    void log
      .lines([id])
      .then(([line]) => (line ? { entry: unpack(line) } : { failure: 'It has left the log.' }))
      .catch((error: unknown) => ({ failure: messageOf(error) }))
      .then((read) => isWanted && setRead(read));
    return () => void (isWanted = false);
  }, [log, id]);

  if (failure) return <Notice tone="error">The call could not be read. {failure}</Notice>;
  if (!entry) return null;
  return (
    <section key={entry.id} className="view" aria-label="Call details" inert={entry.id !== id}>
      <Replay entry={entry} onReplayed={onReplayed}>
        <CopyButton icon={Code} label="Copy as JavaScript" text={() => asJavaScript(entry)} />
        <CopyButton icon={Terminal} label="Copy as a CLI command" text={() => asCommand(entry)} />
      </Replay>
      <div className="scroll">
        <div className="stack padded">
          <h2 className="code log-title">{clipped(entry.tool)}</h2>
          <CallResult record={entry} />
          <Arguments entry={entry} />
          <Facts entry={entry} />
        </div>
      </div>
    </section>
  );
});

function Arguments({ entry: { args, passwords } }: { entry: LogEntry }): ReactNode {
  const text = useMemo(() => JSON.stringify(args), [args]);
  return (
    <>
      <h3>Arguments</h3>
      <JsonTree text={text} label="Arguments" />
      {passwords && (
        <p className="quiet">
          Passwords are not stored:{' '}
          <code>{clipped(passwords.map(({ pointer }) => pointer).join(', '))}</code>
        </p>
      )}
    </>
  );
}

function Facts({ entry }: { entry: LogEntry }): ReactNode {
  const facts: Record<string, ReactNode> = {
    Time: new Date(entry.startedAt).toLocaleString(),
    Caller: CALLER_NAMES[entry.caller],
    Origin: entry.origin,
    Page: clipped(entry.url),
    Source: entry.source,
    Effect: <EffectBadge effect={entry.effect} />,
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
