import { FlaskConical, Play, Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { argumentsFor } from '../../../core/runs/suggest/compare.ts';
import type { DraftedTask } from '../../../core/runs/suggest/draft-task.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { RunButton } from '../../components/RunButton.tsx';
import { useFrames, usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { openInForm } from '../form/open-in-form.ts';
import { Comparison } from './Comparison.tsx';
import { showsNewTool } from './new-tool.ts';
import {
  compareIn,
  compareTool,
  NoRehearsal,
  tryDraft,
  type Comparing,
  type Proof,
} from './proof.ts';
import { allowedReads, recordingOf } from './recording.ts';
import { useWork } from './use-work.ts';

/** Shows whether the draft, or a tool of the page, sends what the UI did. */
export function Proving({ tab, task }: { tab: Tab; task: DraftedTask }): ReactNode {
  const panel = usePanel();
  const store = recordingOf(panel);
  const proof = useStore(store, (state) => state.proof);
  const tools = listTools(useFrames(tab));
  const { start, stop, failure } = useWork();
  const [unrehearsed, setUnrehearsed] = useState<{ tool: Tool; reason: string }>();
  const prove = (work: (signal: AbortSignal) => Promise<Proof | undefined>): void =>
    start(async (signal) => {
      setUnrehearsed(undefined);
      store.setState({ proof: undefined });
      store.setState({ proof: await work(signal) });
    });
  const comparing = (tool: Tool, signal: AbortSignal): Comparing => ({
    task,
    name: tool.name,
    args: argumentsFor(tool, task.recorded),
    readRequests: allowedReads(panel, tab),
    signal,
  });
  const compare = (tool: Tool): void =>
    prove((signal) =>
      compareTool(panel, tab, comparing(tool, signal)).catch((error: unknown) => {
        if (!(error instanceof NoRehearsal)) throw error;
        return void setUnrehearsed({ tool, reason: error.message });
      }),
    );
  const own = task.requests.length > 0 ? tools.filter(({ name }) => name !== tab.draft?.name) : [];
  const proven = tools.find(({ name }) => name === proof?.tool);
  const saveAsEval = async (): Promise<void> => {
    const { saveTaskAsEval } = await import('../evals/save-as-eval.ts');
    await saveTaskAsEval(panel, proof!.record!, task.page);
  };
  return (
    <>
      <div className="row">
        <RunButton
          icon={Play}
          title="Registers the draft in the page until it reloads, and rehearses it with what you typed"
          actions={{ run: 'record.try', stop: 'record.cancel' }}
          stop={stop}
          onClick={() =>
            prove((signal) => tryDraft(panel, tab, task, allowedReads(panel, tab), signal))
          }
        >
          Try it
        </RunButton>
        {own.length > 0 && (
          <select
            className="grow truncate"
            aria-label="Compare with a tool of the page"
            value=""
            disabled={Boolean(stop)}
            onChange={({ target }) => compare(own.find(({ name }) => name === target.value)!)}
          >
            <option value="">Compare with a tool…</option>
            {own.map(({ id, name }) => (
              <option key={id}>{name}</option>
            ))}
          </select>
        )}
      </div>
      {failure && <Notice tone="error">{failure}</Notice>}
      {unrehearsed && (
        <Notice tone="warning">
          <div className="stack">
            {unrehearsed.tool.name} cannot be rehearsed in a copy of the tab: {unrehearsed.reason}.
            In this tab, its writes are held while it runs, but it can change what the page has
            stored.
            <Button
              data-agent-action="record.compare-here"
              onClick={() =>
                prove((signal) => compareIn(panel, tab, tab, comparing(unrehearsed.tool, signal)))
              }
            >
              Compare in this tab
            </Button>
          </div>
        </Notice>
      )}
      {proof && <Comparison proof={proof} origin={new URL(task.page).origin} />}
      {proof && (
        <div className="row wrap">
          <Button
            icon={Wrench}
            disabled={!proven}
            data-agent-action="record.open-in-form"
            onClick={() => {
              showsNewTool(panel).setState(false, true);
              openInForm(panel, proven!, proof.record?.args ?? task.recorded);
            }}
          >
            Open in form
          </Button>
          <Button
            icon={FlaskConical}
            disabled={!proof.record?.sent}
            data-agent-action="record.save-eval"
            onClick={() => void saveAsEval()}
          >
            Save as eval
          </Button>
        </div>
      )}
    </>
  );
}
