import { mayHaveActed, type Caller } from '../../../core/calls/record.ts';
import type { LogRow } from '../../../core/calls/log/entry.ts';
import { duration } from '../../../core/base/text.ts';

export const CALLER_NAMES: Record<Caller, string> = {
  user: 'you',
  replay: 'replay',
  agent: 'model',
  eval: 'eval',
  mcp: 'MCP client',
  check: 'Check',
  map: 'Map',
  other: 'other agent',
};

/** What the outcome alone does not tell: whether the call did anything. Otherwise its duration. */
export function fateOf(row: LogRow): string {
  if (!row.sent) return 'never sent';
  if (row.unsubmitted) return 'not submitted';
  if (mayHaveActed(row) && !row.dryRun) return 'may have acted';
  return row.durationMs > 0 ? duration(row.durationMs) : '';
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** The time of day, after the date unless that is today's. */
export function shortTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return isToday ? TIME.format(at) : `${DAY.format(at)} ${TIME.format(at)}`;
}
