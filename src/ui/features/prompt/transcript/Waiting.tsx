import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepEntry } from '../conversation/conversation.ts';
import { useNow } from './use-now.ts';

/** Shown until a reply is complete, since a server can also hang halfway through one. */
export function Waiting({ step: { model, sentAt } }: { step: StepEntry }): ReactNode {
  const now = useNow();
  const seconds = Math.floor((now - (sentAt ?? now)) / 1000);
  return (
    <p className="row quiet">
      <LoaderCircle className="call-spinner" />
      <span className="truncate">Waiting for {model}…</span>
      {seconds > 0 && <span role="timer">{seconds}&nbsp;s</span>}
    </p>
  );
}
