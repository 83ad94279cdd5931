import { pause } from '../base/pause.ts';
import { ModelError } from './model.ts';

export const MAX_RETRIES = 3;
/** A longer wait means a daily quota, so the user is told instead. */
const LONGEST_WAIT_MS = 120_000;

export interface Retry {
  reason: string;
  /** From 1 to MAX_RETRIES. */
  number: number;
  waitMs: number;
  /** Milliseconds since the epoch. */
  at: number;
}

/**
 * Retries a model request a few times while the provider is busy, after the delay that it asks for.
 */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  onRetry: (retry: Retry) => void,
): Promise<T> {
  for (let number = 1; ; number++) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || !(error instanceof ModelError) || error.fault !== 'busy') throw error;
      const waitMs = error.retryAfterMs ?? 1000 * 2 ** number;
      if (number > MAX_RETRIES || waitMs > LONGEST_WAIT_MS) {
        throw new ModelError('busy', `${error.message} Try again later, or pick another model.`);
      }
      onRetry({ reason: error.message, number, waitMs, at: Date.now() + waitMs });
      await pause(waitMs, signal);
      signal.throwIfAborted();
    }
  }
}
