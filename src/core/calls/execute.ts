import { messageOf } from '../base/errors.ts';
import type { Json } from '../base/json/value.ts';
import type { AskAboutWrite } from '../tools/guarding.ts';
import type { HostCallOptions, ToolHost } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import { duration } from '../base/text.ts';
import { classify, unanswered } from './classify.ts';
import type { CallEnd, CallPhase } from './record.ts';

/** A call that has passed the gate. */
export interface Sending extends Omit<HostCallOptions, 'onWaiting'> {
  tool: Tool;
  args: Json;
  timeoutMs: number;
  /** Keeps the time limit running while a form waits for its user. */
  limitWaiting?: boolean;
  onPhase: (phase: CallPhase) => void;
}

const STOPPED_UNSUBMITTED: CallEnd = {
  ...unanswered('cancelled', 'The call was stopped. The form was filled in, but not submitted.'),
  unsubmitted: true,
};

/** Sends a call, and waits for its end. The time limit stands still while the call waits for the user. */
export async function execute(host: ToolHost, sending: Sending): Promise<CallEnd> {
  const { tool, args, signal, timeoutMs, limitWaiting, guarding, onPhase } = sending;
  const inPage = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let ended = false;
  let isWaiting = false;
  let questions = 0;

  const run = (): Promise<CallEnd> =>
    new Promise((resolve) => {
      const restartClock = (): void => {
        if (ended) return;
        onPhase(isWaiting ? 'waiting' : 'running');
        clearTimeout(timer);
        if (questions > 0 || (isWaiting && !limitWaiting)) return;
        const doubt = guarding?.mode === 'rehearse' ? '' : ' The tool may still have acted.';
        const message = isWaiting
          ? `The form was filled, and not submitted within ${duration(timeoutMs)}.`
          : `No answer within ${duration(timeoutMs)}.${doubt}`;
        const end = { ...unanswered('timeout', message), unsubmitted: isWaiting || undefined };
        timer = setTimeout(resolve, timeoutMs, end);
      };
      const ask: AskAboutWrite = async (request, gone) => {
        questions++;
        restartClock();
        try {
          // Stopping a call refuses the writes that it holds.
          return await guarding!.ask!(request, AbortSignal.any([gone, inPage.signal, signal]));
        } finally {
          questions--;
          restartClock();
        }
      };
      const { id, dismissDialogs, readRequests, staysOnRoute } = sending;
      restartClock();
      void host
        .call(tool, args, {
          id,
          dismissDialogs,
          readRequests,
          staysOnRoute,
          guarding: guarding?.ask ? { ...guarding, ask } : guarding,
          signal: inPage.signal,
          onWaiting(waiting) {
            isWaiting = waiting;
            restartClock();
          },
        })
        .then(classify, (error: unknown) => unanswered('gone', messageOf(error)))
        .then(resolve);
    });

  const answer = await unlessStopped(signal, run);
  const end = answer ?? (isWaiting ? STOPPED_UNSUBMITTED : classify({ kind: 'cancelled' }));
  ended = true;
  clearTimeout(timer);
  if (end.outcome === 'cancelled' || end.outcome === 'timeout') inPage.abort();
  return end;
}

/** Gives `undefined` as soon as the signal aborts. */
export function unlessStopped<T>(
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    const stop = (): void => resolve(undefined);
    signal.addEventListener('abort', stop);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', stop));
  });
}
