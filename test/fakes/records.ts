import type { CallRecord } from '../../src/core/calls/record.ts';
import { ORIGIN } from './host.ts';

let calls = 0;

/** A call that ended well, each a second after the last. */
export function recordOf(fields = {}): CallRecord {
  return {
    id: `call-${++calls}`,
    startedAt: Date.UTC(2026, 0, 1) + calls * 1000,
    caller: 'user',
    url: `${ORIGIN}/`,
    origin: ORIGIN,
    tool: 'search',
    source: 'imperative',
    schemaHash: '5465b825',
    effect: 'read',
    args: {},
    outcome: 'ok',
    sent: true,
    durationMs: 1.5,
    ...fields,
  };
}
