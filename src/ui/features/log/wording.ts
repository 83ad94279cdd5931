import type { Caller } from '../../../core/calls/record.ts';

export const CALLER_NAMES: Record<Caller, string> = {
  user: 'you',
  replay: 'replay',
  agent: 'model',
  eval: 'eval',
  mcp: 'MCP client',
  other: 'other agent',
};

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** The time of day, after the date unless that is today's. */
export function shortTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return isToday ? TIME.format(at) : `${DAY.format(at)} ${TIME.format(at)}`;
}
