import { createContext, Script } from 'node:vm';
import { duration } from '../core/wording.ts';

const context = createContext({ work: undefined });
const script = new Script('work()');

/** Runs synchronous work, and ends it at the limit, even inside a regular expression. */
export function withDeadline<T>(limitMs: number, work: () => T): T {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limitMs }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(
      `It took longer than the limit of ${duration(limitMs)}: a pattern may never finish.`,
    );
  }
}
