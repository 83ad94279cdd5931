import type { Policy } from '../../../core/agent/policy.ts';
import { terminalPolicy } from '../../approval.ts';
import { report } from '../../output.ts';

export interface SharedTerminal {
  /** Absent without a terminal. */
  policy?: Policy;
  write: (line: string) => void;
}

/** For cases that run at once: it asks one question at a time, and holds lines back meanwhile. */
export function sharedTerminal(ask = terminalPolicy(), write = report): SharedTerminal {
  let last: Promise<unknown> = Promise.resolve();
  let held: string[] | undefined;
  const askAlone: Policy = async (proposal, signal) => {
    if (signal.aborted) return 'The question was withdrawn.';
    const lines: string[] = (held = []);
    try {
      return await ask!(proposal, signal);
    } finally {
      held = undefined;
      for (const line of lines) write(line);
    }
  };
  const policy: Policy = (proposal, signal) => {
    const answer = last.then(() => askAlone(proposal, signal));
    last = answer.catch(() => {});
    return answer;
  };
  return { policy: ask && policy, write: (line) => void (held ? held.push(line) : write(line)) };
}
