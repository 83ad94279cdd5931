import type { ReactNode } from 'react';
import { Button } from '../../components/Button.tsx';
import { focusComposer } from './Composer.tsx';
import { useSession, type Session } from './session.ts';

export function closePane(session: Session): void {
  session.store.setState({ pane: 'conversation' });
  focusComposer();
}

/** A pane that takes the conversation's place for a moment. */
export function PaneFrame({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const session = useSession();
  return (
    <section className="scroll padded stack prompt-pane" aria-label={title}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        <Button data-agent-action="prompt.close-pane" onClick={() => closePane(session)}>
          Close
        </Button>
      </div>
      {children}
    </section>
  );
}
