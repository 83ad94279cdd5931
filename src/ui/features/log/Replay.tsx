import { Pencil, RotateCw } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { mayHaveActed } from '../../../core/calls/record.ts';
import { schemaHash } from '../../../core/calls/schema-hash.ts';
import type { LogEntry } from '../../../core/calls/log/entry.ts';
import {
  canReplay,
  replayRequest,
  replayRisks,
  replayTarget,
} from '../../../core/calls/log/replay.ts';
import type { Password } from '../../../core/secrets/arguments.ts';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { dependsOnHeld } from '../../../core/calls/trace/writes.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import { askAboutWrites } from '../approvals/held-writes.ts';
import { CallProgress } from '../result/ResultRegion.tsx';
import { ReplayDialog } from './ReplayDialog.tsx';
import { replay, replaysOf } from './replays.ts';

/** These stand beside the button. Only an irreversible call asks in a dialog. */
const WARNINGS = {
  real: 'The tool no longer takes dryRun, so a replay would be a real run.',
  unknown: "The tool's effect is unknown until the page reloads: a replay may not be undoable.",
  repeat: 'This call may have acted. Check the page before you replay it.',
};

interface ReplayProps {
  entry: LogEntry;
  /** The call has not ended yet, so it cannot be repeated. */
  isUnderWay?: boolean;
  onReplayed: (original: string, replayed: string) => void;
  /** More buttons for the same toolbar. */
  children: ReactNode;
}

export function Replay({ entry, isUnderWay, onReplayed, children }: ReplayProps): ReactNode {
  const panel = usePanel();
  const tab = useActiveTab();
  const frames = useFrames(tab);
  const match = useMemo(() => replayTarget(frames, entry), [frames, entry]);
  const [chosenId, setChosenId] = useState('');
  const tool = match.tool ?? match.candidates.find(({ id }) => id === chosenId);
  const hasChanged = useMemo(() => tool && schemaHash(tool) !== entry.schemaHash, [tool, entry]);
  const running = useStore(replaysOf(panel), (replays) => replays.get(entry.id));
  const [asking, setAsking] = useState(false);
  const effect = useStore(panel.settings, () => tool && panel.effectLabel(tool));
  const risks = tool && effect ? replayRisks(entry, tool, effect) : [];
  const isIrreversible = risks.includes('irreversible');
  const warnings = risks.flatMap((risk) => (risk === 'irreversible' ? [] : WARNINGS[risk]));

  const run = async (passwords: Password[]): Promise<void> => {
    setAsking(false);
    if (!tab || !tool) return;
    const request = replayRequest(entry, tool, passwords);
    // What was held then must not be sent now without a look.
    const ask = dependsOnHeld(entry.trace) ? askAboutWrites(panel, tool, request.args) : undefined;
    const record = await replay(panel, tab, entry.id, { ...request, ask });
    onReplayed(entry.id, record.id);
  };
  const edit = async (): Promise<void> =>
    tool && (await import('../form/open-in-form.ts')).openInForm(panel, tool, entry.args, entry);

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
          disabled={!tool || isUnderWay || !!running || !canReplay(entry)}
          onClick={() => (isIrreversible || entry.passwords ? setAsking(true) : run([]))}
        >
          Replay
        </Button>
        <Button
          icon={Pencil}
          data-agent-action="log.edit"
          title={`Open the arguments in the tool's form, with ${mayHaveActed(entry) ? 'the same' : 'a fresh'} idempotency key`}
          disabled={!tool}
          onClick={edit}
        >
          Edit and replay
        </Button>
        <span className="grow" />
        {children}
      </div>
      {!match.tool && match.candidates.length > 0 && (
        <FrameChoice tools={match.candidates} chosenId={tool?.id} onChoose={setChosenId} />
      )}
      {match.candidates.length === 0 && (
        <p className="quiet log-hint">
          To replay it, show a page of {entry.origin} that has this tool.
        </p>
      )}
      {warnings.length > 0 && !isUnderWay && <Notice tone="warning">{warnings.join(' ')}</Notice>}
      {hasChanged && <Notice tone="warning">The tool's schema has changed since this call.</Notice>}
      {running && (
        <div className="log-hint">
          <CallProgress {...running} />
        </div>
      )}
      {asking && tool && (
        <ReplayDialog
          entry={entry}
          tool={tool}
          isIrreversible={isIrreversible}
          onConfirm={run}
          onCancel={() => setAsking(false)}
        />
      )}
    </>
  );
}

interface FrameChoiceProps {
  tools: Tool[];
  chosenId: string | undefined;
  onChoose: (id: string) => void;
}

function FrameChoice({ tools, chosenId = '', onChoose }: FrameChoiceProps): ReactNode {
  return (
    <label className="stack log-hint log-field">
      This call's frame was not found. Replay it in:
      <select value={chosenId} onChange={({ target }) => onChoose(target.value)}>
        <option value="">Choose a frame</option>
        {tools.map(({ id, frame }) => (
          <option key={id} value={id}>
            {frame ? describeFrame(frame) : 'the top frame'}
          </option>
        ))}
      </select>
    </label>
  );
}
