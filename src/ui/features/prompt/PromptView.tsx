import type { ReactNode } from 'react';
import { onDemand } from '../../components/on-demand.tsx';
import { ApprovalCard } from '../approvals/ApprovalCard.tsx';
import { Composer } from './Composer.tsx';
import { HistoryPane } from './HistoryPane.tsx';
import { OptionsPane } from './OptionsPane.tsx';
import { ModelPane } from './ModelPane.tsx';
import { PromptNotices } from './PromptNotices.tsx';
import { PromptToolbar } from './PromptToolbar.tsx';
import { useSession, useSessionState } from './session.ts';
import { Transcript } from './transcript/Transcript.tsx';
import { useEscape } from '../../components/use-escape.ts';
import { Welcome } from './Welcome.tsx';
import './PromptView.css';

const PANES = {
  model: ModelPane,
  options: OptionsPane,
  wording: onDemand(() => import('./WordingPane.tsx')),
  history: HistoryPane,
};

export default function PromptView(): ReactNode {
  const { approvals } = useSession();
  const ready = useSessionState((state) => state.ready);
  const pane = useSessionState((state) => state.pane);
  const isEmpty = useSessionState(({ conversation }) => conversation.entries.length === 0);
  const id = useSessionState(({ conversation }) => conversation.id);
  const tab = useSessionState((state) => state.tab);
  useEscape(useSessionState(({ stop }) => stop));
  if (!ready) return null;

  const Conversation = isEmpty ? Welcome : Transcript;
  const Shown = pane === 'conversation' ? Conversation : PANES[pane];
  return (
    <div className="view">
      <PromptToolbar />
      <PromptNotices />
      <div className="view">
        <Shown key={id} />
        <ApprovalCard approvals={approvals} tab={tab} />
      </div>
      <Composer />
    </div>
  );
}
