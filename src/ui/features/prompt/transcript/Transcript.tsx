import { useRef, type ReactNode } from 'react';
import { endOf, type StepEntry } from '../conversation/conversation.ts';
import { useSessionState } from '../session.ts';
import { EndNote } from './EndNote.tsx';
import { StepItem } from './StepItem.tsx';
import { useFollowEnd } from './use-follow-end.ts';
import './Transcript.css';

export function Transcript(): ReactNode {
  const entries = useSessionState(({ conversation }) => conversation.entries);
  const isRunning = useSessionState(
    ({ stop, runsElsewhere }) => stop !== undefined || runsElsewhere,
  );
  const scroller = useRef<HTMLDivElement>(null);
  useFollowEnd(scroller, entries.findLast(({ kind }) => kind === 'prompt')?.id);

  const items: ReactNode[] = [];
  let number = 0;
  let before: StepEntry | undefined;
  const last = entries.at(-1)!;
  for (const entry of entries) {
    const { id } = entry;
    if (entry.kind === 'prompt') {
      items.push(
        <p key={id} className="said">
          <span className="visually-hidden">You: </span>
          {entry.text}
        </p>,
      );
    } else if (entry.kind === 'end') {
      items.push(<EndNote key={id} end={entry.end} isCurrent={entry === last && !isRunning} />);
    } else {
      const isLive = entry === last && isRunning;
      items.push(<StepItem key={id} step={entry} number={++number} {...{ before, isLive }} />);
      before = entry;
    }
  }
  const wasCutShort = !isRunning && endOf(last) === 'interrupted';

  return (
    <div ref={scroller} className="scroll" role="log" aria-label="Conversation" tabIndex={0}>
      <div className="transcript">
        {items}
        {wasCutShort && <EndNote end={CUT_SHORT} isCurrent />}
      </div>
    </div>
  );
}

const CUT_SHORT = { kind: 'stopped', message: 'This run was interrupted.' } as const;
