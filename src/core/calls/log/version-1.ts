import type { CallRecord } from '../record.ts';

/** Version 1 of the log did not say whether a call was sent, but its other fields tell. */
export function sendingOfVersion1(
  { outcome, durationMs }: Pick<CallRecord, 'outcome' | 'durationMs'>,
  message = '',
): Pick<CallRecord, 'sent' | 'unsubmitted'> {
  const wasStoppedFirst = outcome === 'cancelled' && durationMs === 0;
  const sent = outcome !== 'invalid' && outcome !== 'denied' && !wasStoppedFirst;
  const unsubmitted = outcome === 'timeout' && message.startsWith('The form was filled, and not');
  return unsubmitted ? { sent, unsubmitted } : { sent };
}
