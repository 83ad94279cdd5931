import { ArrowLeft, Circle, Square, Video } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { count } from '../../../core/base/text.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useFrames, usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { DraftEditor } from './DraftEditor.tsx';
import { showsNewTool } from './new-tool.ts';
import { recordingOf, recordTask } from './recording.ts';
import './NewTool.css';

export default function NewTool({ tab }: { tab: Tab }): ReactNode {
  const panel = usePanel();
  const store = recordingOf(panel);
  const { holds, running, task, failure } = useStore(store);
  const [top] = useFrames(tab);
  return (
    <div className="view">
      <div className="toolbar">
        <IconButton
          icon={ArrowLeft}
          label="Back to the tools"
          disabled={Boolean(running)}
          onClick={() => showsNewTool(panel).setState(false, true)}
        />
        <Button
          variant={running ? 'danger' : task ? 'plain' : 'primary'}
          icon={running ? Square : Circle}
          disabled={running ? !running.stop : top?.status !== 'ready'}
          data-agent-action={running?.stop ? 'record.stop' : 'record.start'}
          onClick={running?.stop ?? (() => void recordTask(panel, tab))}
        >
          {running ? 'Stop' : task ? 'Record again' : 'Record'}
        </Button>
        <span className="grow" />
        <label className="row">
          <input
            type="checkbox"
            checked={holds}
            disabled={Boolean(running)}
            onChange={({ target }) => store.setState({ holds: target.checked })}
          />
          Hold writes
        </label>
      </div>
      {failure && <Notice tone="warning">{failure}</Notice>}
      {running ? (
        <EmptyState
          icon={Video}
          title="Recording"
          action={<output className="quiet">{count(running.requests, 'request')} so far</output>}
        >
          Do one task in the page, and then press Stop.{' '}
          {holds
            ? 'Its writes are not sent, although the page will show them as saved.'
            : 'Its writes are real.'}
        </EmptyState>
      ) : task ? (
        <DraftEditor tab={tab} task={task} />
      ) : (
        <EmptyState icon={Video} title="Show it once, and get a tool">
          Press Record, and do one task in the page, such as filing a ticket. Toolscope drafts a
          tool from what you type and what the page sends. It needs no model.
        </EmptyState>
      )}
    </div>
  );
}
