import { setImmediate } from 'node:timers/promises';
import type { Ask } from '../../../core/agent/consent.ts';
import { terminalAsk } from '../../approval.ts';
import { report } from '../../output.ts';

export interface SharedTerminal {
  /** Absent without a terminal. */
  ask?: Ask;
  write: (line: string) => void;
}

/** For cases that run at once: it asks one question at a time, and holds lines back meanwhile. */
export function sharedTerminal(ask = terminalAsk(), write = report): SharedTerminal {
  let last: Promise<unknown> = Promise.resolve();
  let held: string[] | undefined;
  const askAlone: Ask = async (question, signal) => {
    if (signal.aborted) return 'deny';
    if (question.isApprovedByNow()) return 'once';
    const lines: string[] = (held = []);
    try {
      return await ask!(question, signal);
    } finally {
      held = undefined;
      for (const line of lines) write(line);
    }
  };
  const askInTurn: Ask = (question, signal) => {
    const answer = last.then(() => askAlone(question, signal));
    // The next question waits until this answer has been remembered.
    last = answer.catch(() => {}).then(() => setImmediate());
    return answer;
  };
  return { ask: ask && askInTurn, write: (line) => void (held ? held.push(line) : write(line)) };
}
