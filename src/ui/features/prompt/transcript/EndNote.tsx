import type { ReactNode } from 'react';
import type { RunEnd } from '../../../../core/agent/run-end.ts';
import { Button } from '../../../components/Button.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { useFrames } from '../../../hooks.ts';
import { TrustButton } from '../../sites/TrustButton.tsx';
import { focusComposer } from '../Composer.tsx';
import { unansweredPrompt } from '../conversation/conversation.ts';
import { useHome, useSession, useSessionState } from '../session.ts';

interface EndNoteProps {
  end: RunEnd;
  /** Nothing has happened since, so the run can go on from here. */
  isCurrent: boolean;
}

/** Why a run ended without an answer, and what the user can do about it. */
export function EndNote({ end, isCurrent }: EndNoteProps): ReactNode {
  if (!isCurrent) return <p className="quiet">{end.message}</p>;
  const tone = end.kind === 'failed' ? 'error' : end.kind === 'stopped' ? 'info' : 'warning';
  return (
    <div className="run-end" data-end={end.kind}>
      <Notice tone={tone}>
        <p>{end.message}</p>
        {end.kind === 'failed' && end.fault === 'refused' && (
          <p>If it keeps failing, start a new conversation or pick another model.</p>
        )}
        <Choices end={end} />
      </Notice>
    </div>
  );
}

function Choices({ end }: { end: RunEnd }): ReactNode {
  const session = useSession();
  const home = useHome();
  const tab = session.tabToResume();
  const [top] = useFrames(tab);
  const canEdit = useSessionState(
    ({ conversation }) => unansweredPrompt(conversation.entries) !== undefined,
  );
  const act = (action: () => unknown) => () => {
    action();
    focusComposer();
  };
  return (
    <div className="row wrap">
      {top?.status === 'untrusted' && <TrustButton origin={top.origin} />}
      {tab && top?.status !== 'untrusted' && (
        <Button data-agent-action="prompt.continue" onClick={act(() => session.resume())}>
          {end.kind === 'failed' ? 'Try again' : home ? 'Continue' : 'Continue on this site'}
        </Button>
      )}
      {canEdit && (
        <Button data-agent-action="prompt.edit" onClick={act(() => session.takeBackPrompt())}>
          Edit prompt
        </Button>
      )}
      {end.kind === 'failed' && (end.fault === 'setup' || end.fault === 'network') && (
        <Button onClick={() => session.store.setState({ pane: 'model' })}>Model and key</Button>
      )}
    </div>
  );
}
