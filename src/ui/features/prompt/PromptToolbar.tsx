import {
  ChevronDown,
  Download,
  FlaskConical,
  History,
  TextCursorInput,
  SlidersHorizontal,
  SquarePen,
  StepForward,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button, IconButton } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';
import { saveFile } from '../../save-file.ts';
import { newConversation, turnsOf } from './conversation/conversation.ts';
import { exportConversation } from './conversation/export.ts';
import { useModel } from '../model/model-settings.ts';
import { promptSettings } from '../model/prompt-settings.ts';
import { useSession, useSessionState, type Pane } from './session.ts';

export function PromptToolbar(): ReactNode {
  const panel = usePanel();
  const session = useSession();
  const settings = promptSettings(panel);
  const stepMode = useStore(settings, (state) => state.stepMode);
  const model = useModel();
  const pane = useSessionState((state) => state.pane);
  const isRunning = useSessionState(({ stop }) => stop !== undefined);
  const isEmpty = useSessionState(({ conversation }) => conversation.entries.length === 0);

  const toggles = (own: Pane) => ({
    'aria-pressed': pane === own,
    'data-agent-action': `prompt.${own}`,
    onClick: () => session.store.setState({ pane: pane === own ? 'conversation' : own }),
  });
  const save = (): void => {
    const { conversation } = session.store.getState();
    saveFile('conversation.json', [exportConversation(conversation, maskerOf(panel))]);
  };
  const saveAsEval = async (): Promise<void> => {
    const turns = turnsOf(session.store.getState().conversation.entries);
    const page = session.home()?.host.frames()[0]?.url;
    await (await import('../evals/save-as-eval.ts')).saveConversationAsEval(panel, turns, page);
  };

  return (
    <div className="toolbar prompt-toolbar">
      <Button variant="quiet" className="prompt-model" title="Model and key" {...toggles('model')}>
        <span className="truncate">{model?.name ?? 'No model'}</span>
        <ChevronDown />
      </Button>
      <IconButton
        icon={StepForward}
        label="Step mode: ask before every call"
        aria-pressed={stepMode}
        data-agent-action="prompt.step-mode"
        onClick={() => settings.setState({ stepMode: !stepMode })}
      />
      <IconButton
        icon={SlidersHorizontal}
        label="Tools and system prompt"
        {...toggles('options')}
      />
      <IconButton icon={TextCursorInput} label="Try a wording" {...toggles('wording')} />
      <IconButton
        icon={FlaskConical}
        label="Save as eval"
        disabled={isEmpty || isRunning}
        data-agent-action="prompt.save-as-eval"
        onClick={saveAsEval}
      />
      <IconButton
        icon={Download}
        label="Export the conversation"
        disabled={isEmpty}
        data-agent-action="prompt.export"
        onClick={save}
      />
      <IconButton icon={History} label="Earlier conversations" {...toggles('history')} />
      <IconButton
        icon={SquarePen}
        label="New conversation"
        disabled={isRunning}
        data-agent-action="prompt.new"
        onClick={() => session.show(newConversation())}
      />
    </div>
  );
}
