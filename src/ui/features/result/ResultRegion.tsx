import { Hand, LoaderCircle } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { CallPhase, CallRecord } from '../../../core/calls/record.ts';
import { Button } from '../../components/Button.tsx';
import { CallResult } from './CallResult.tsx';
import { OUTCOME_LOOKS } from './OutcomeBadge.tsx';
import './ResultRegion.css';

interface ProgressProps {
  phase?: CallPhase;
  /** Milliseconds since the epoch. */
  startedAt?: number;
  onCancel?: () => void;
}

export const LINGER_MS = 40;

const PHASES: Record<CallPhase, string> = {
  checking: 'Checking the arguments…',
  asking: 'Waiting for your approval…',
  running: 'Running…',
  waiting: 'The form is filled and waits to be submitted in the page.',
};

/** A tool's latest call: under way while it has a `phase`, ended once it has a `record`. */
export function ResultRegion(props: ProgressProps & { record?: CallRecord }): ReactNode {
  const { record, phase } = props;
  const shown = useLingering(record);
  return (
    <section className="result-region" aria-label="Result" data-outcome={record?.outcome}>
      {shown && <CallResult record={shown} />}
      {!shown && phase && <CallProgress {...props} />}
      {!shown && !phase && <p className="quiet">Run the tool to see its result here.</p>}
      <span className="visually-hidden" aria-live="polite">
        {shown && <span key={shown.id}>{OUTCOME_LOOKS[shown.outcome].meaning}</span>}
      </span>
    </section>
  );
}

/** Most calls end within a frame or two. Making room for their progress would only be a flicker. */
function useLingering(record: CallRecord | undefined): CallRecord | undefined {
  const [last, setLast] = useState(record);
  if (record && record !== last) setLast(record);
  useEffect(() => {
    const timer = record ? undefined : setTimeout(() => setLast(undefined), LINGER_MS);
    return () => clearTimeout(timer);
  }, [record]);
  return record ?? last;
}

export function CallProgress({ phase = 'running', startedAt, onCancel }: ProgressProps): ReactNode {
  return (
    <div className="row call-progress" data-phase={phase}>
      {phase === 'waiting' ? <Hand /> : <LoaderCircle className="call-spinner" />}
      <output className="grow">{PHASES[phase]}</output>
      {startedAt !== undefined && <Elapsed since={startedAt} />}
      {onCancel && (
        <Button data-agent-action="call.cancel" onClick={onCancel}>
          Cancel
        </Button>
      )}
    </div>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  const [now, setNow] = useState(since);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 100);
    return () => clearInterval(timer);
  }, []);
  return (
    <span className="quiet call-elapsed" role="timer">
      {(Math.max(0, now - since) / 1000).toFixed(1)} s
    </span>
  );
}
