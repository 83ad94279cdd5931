import { Pencil, RotateCw } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Password } from '../../../core/secrets/arguments.ts';
import { schemaHash } from '../../../core/calls/schema-hash.ts';
import type { LogEntry } from '../../../core/log/entry.ts';
import { canReplay, replayRequest, replayTarget } from '../../../core/log/replay.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import { CallProgress } from '../result/ResultRegion.tsx';
import { ReplayDialog } from './ReplayDialog.tsx';
import { replay, replaysOf } from './replays.ts';

interface ReplayProps {
  entry: LogEntry;
  onReplayed: (original: string, replayed: string) => void;
  /** More buttons for the same toolbar. */
  children: ReactNode;
}

export function Replay({ entry, onReplayed, children }: ReplayProps): ReactNode {
  const panel = usePanel();
  const tab = useActiveTab();
  const frames = useFrames(tab);
  const tool = useMemo(() => replayTarget(frames, entry), [frames, entry]);
  const hasChanged = useMemo(() => tool && schemaHash(tool) !== entry.schemaHash, [tool, entry]);
  const running = useStore(replaysOf(panel), (replays) => replays.get(entry.id));
  const [asking, setAsking] = useState(false);
  const isIrreversible = [entry.effect, tool && panel.effectOf(tool)].includes('irreversible');

  const run = async (passwords: Password[]): Promise<void> => {
    setAsking(false);
    if (!tab || !tool) return;
    const record = await replay(panel, tab, entry.id, replayRequest(entry, tool, passwords));
    onReplayed(entry.id, record.id);
  };
  const edit = async (): Promise<void> =>
    tool && (await import('../form/open-in-form.ts')).openInForm(panel, tool, entry.args);

  return (
    <>
      <div className="toolbar">
        <Button
          icon={RotateCw}
          data-agent-action="log.replay"
          title={
            canReplay(entry)
              ? 'Send the same arguments again, with the same idempotency key'
              : 'Its arguments were invalid: edit them first'
          }
          disabled={!tool || !!running || !canReplay(entry)}
          onClick={() => (isIrreversible || entry.passwords ? setAsking(true) : run([]))}
        >
          Replay
        </Button>
        <Button
          icon={Pencil}
          data-agent-action="log.edit"
          title="Open the arguments in the tool's form, with a fresh idempotency key"
          disabled={!tool}
          onClick={edit}
        >
          Edit and replay
        </Button>
        <span className="grow" />
        {children}
      </div>
      {!tool && (
        <p className="quiet log-hint">
          To replay it, show a page of {entry.origin} that has this tool.
        </p>
      )}
      {hasChanged && <Notice tone="warning">The tool's schema has changed since this call.</Notice>}
      {running && (
        <div className="log-hint">
          <CallProgress {...running} />
        </div>
      )}
      {asking && tool && (
        <ReplayDialog
          entry={entry}
          isIrreversible={isIrreversible}
          onConfirm={run}
          onCancel={() => setAsking(false)}
        />
      )}
    </>
  );
}
