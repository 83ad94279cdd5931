import { createContext, Script } from 'node:vm';
import { TimeLimitError, type Jobs, type TimeLimitedJobs } from '../core/base/time-limit.ts';

// One context is reused because making one is slow. It holds the work only during a synchronous
// call, so two sessions can never see each other's.
const context = createContext({ work: undefined });
const script = new Script('work()');

/** Runs synchronous work, and ends it at the limit, even inside a regular expression. */
export function withDeadline<T>(limitMs: number, work: () => T): T {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limitMs }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new TimeLimitError(limitMs);
  } finally {
    context.work = undefined;
  }
}

/** Gives each call of these jobs a time limit. They run on this thread. */
export function timeLimited<All extends Jobs>(jobs: All, limitMs: number): TimeLimitedJobs<All> {
  const limited = Object.entries(jobs).map(([name, job]) => [
    name,
    async (...input: never[]) => withDeadline(limitMs, () => job(...input)),
  ]);
  return Object.fromEntries(limited) as TimeLimitedJobs<All>;
}
