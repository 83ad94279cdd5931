import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/base/errors.ts';
import { usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';

interface Work {
  /** Set while it is under way. */
  stop?: () => void;
  failure?: string;
  start: (work: (signal: AbortSignal) => Promise<void>) => void;
}

/** One piece of work at a time, which ends with its component. */
export function useWork(): Work {
  const panel = usePanel();
  const [state, setState] = useState<{ stopper?: AbortController; failure?: string }>({});
  const { stopper, failure } = state;
  useEffect(() => () => stopper?.abort(), [stopper]);
  return {
    stop: stopper && (() => stopper.abort()),
    failure,
    start(work) {
      if (stopper) return;
      const own = new AbortController();
      setState({ stopper: own });
      work(own.signal).then(
        () => setState({}),
        (error: unknown) =>
          setState(own.signal.aborted ? {} : { failure: maskerOf(panel).text(messageOf(error)) }),
      );
    },
  };
}
