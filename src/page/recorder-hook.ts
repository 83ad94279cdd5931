import type { Outgoing } from '../core/tools/guarding.ts';
import type { Interceptor } from './intercept.ts';

/**
 * The recorder comes later than the page's scripts, which may have kept the probe's `fetch`. So it
 * sends the probe this, and is called from there.
 */
export interface RecorderHook {
  /** Absent once the recording has ended. */
  aroundFetch?: Interceptor;
  /** The probe fills this in. It says whether the page sends a request again and again by itself. */
  isRoutine?: (request: Outgoing) => boolean;
}
