import type { ReactNode } from 'react';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, useFrames } from '../../hooks.ts';
import { WordingNotice } from '../wording/WordingNotice.tsx';
import { useHome, useSession, useSessionState } from './session.ts';

/** Notices about the whole conversation, for states that could surprise the user. */
export function PromptNotices(): ReactNode {
  const session = useSession();
  const saveFailure = useSessionState((state) => state.saveFailure);
  const hasConsent = useSessionState((state) => state.hasConsent);
  const pane = useSessionState((state) => state.pane);
  const [top] = useFrames(useActiveTab());
  return (
    <>
      <Elsewhere />
      {pane !== 'wording' && (
        <WordingNotice
          site={top?.origin}
          onEdit={() => session.store.setState({ pane: 'wording' })}
        />
      )}
      {saveFailure && (
        <Notice tone="warning">This conversation is not being saved: {saveFailure}</Notice>
      )}
      {hasConsent && (
        <Notice
          action={
            <Button data-agent-action="prompt.ask-again" onClick={() => session.withdrawConsent()}>
              Ask again
            </Button>
          }
        >
          Some calls run without asking.
        </Notice>
      )}
    </>
  );
}

function Elsewhere(): ReactNode {
  const active = useActiveTab();
  const home = useHome();
  const origin = useSessionState(({ conversation }) => conversation.origin);
  const isEmpty = useSessionState(({ conversation }) => conversation.entries.length === 0);
  const isRunning = useSessionState(({ stop }) => stop !== undefined);
  const runsElsewhere = useSessionState((state) => state.runsElsewhere);
  if (runsElsewhere) {
    return (
      <Notice>
        This run is still going in another window. A prompt here starts a new conversation.
      </Notice>
    );
  }
  if (home === active || isEmpty) return null;

  const goThere = home && (
    <Button data-agent-action="prompt.go-to-tab" onClick={() => home.activate()}>
      Go to tab
    </Button>
  );
  return (
    <Notice action={goThere}>
      {isRunning && `This run stays with its own tab, on ${origin}.`}
      {!isRunning &&
        `This conversation ${home ? 'belongs to another tab,' : 'was'} on ${origin}. A prompt here starts a new one.`}
    </Notice>
  );
}
