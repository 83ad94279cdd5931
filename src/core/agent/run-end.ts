import { stringify } from 'safe-stable-stringify';
import { isJsonObject } from '../base/json/value.ts';
import { LIMITS } from '../base/limits.ts';
import type { Frame } from '../tools/host.ts';
import type { ModelFault } from './model.ts';
import type { AgentCall } from './step.ts';

/** Why a run ended. After any of these, another run can go on from its history. */
export type RunEnd = { message: string } & (
  | { kind: 'answered' | 'stopped' | 'step-limit' | 'repeating' | 'no-page' }
  /** `other-site`: the tab went to another trusted site, and no call of the run took it there. */
  | { kind: 'untrusted' | 'other-site'; origin: string }
  /** The provider failed: the run says nothing about the model's skill. */
  | { kind: 'failed'; fault: ModelFault }
);

const NO_PAGE = {
  connecting: 'The page is still loading.',
  restricted: 'The tab now shows a page that cannot be inspected.',
  broken: 'The page failed to load, or crashed. Reload it.',
  outdated: 'The page needs a reload.',
};

/** Why the run cannot go on with the page as it is, if it cannot. */
export function pageObstacle([top]: readonly Frame[]): RunEnd | undefined {
  if (!top) return { kind: 'no-page', message: 'The tab was closed.' };
  const { status, origin } = top;
  if (status === 'ready') return undefined;
  return status === 'untrusted'
    ? { kind: 'untrusted', origin, message: `The page is on ${origin}, which is not trusted.` }
    : { kind: 'no-page', message: NO_PAGE[status] };
}

export function otherSite(origin: string): RunEnd {
  const message = `The tab has moved to ${origin}. Continuing lets the model use this conversation there.`;
  return { kind: 'other-site', origin, message };
}

/** Whether the latest calls are one call, with one result, over and over. */
export function repetition(calls: readonly AgentCall[]): RunEnd | undefined {
  const latest = calls.slice(-LIMITS.agentRepeats);
  if (latest.length < LIMITS.agentRepeats || new Set(latest.map(gist)).size > 1) return undefined;
  const message = `The model called ${latest[0]?.record?.tool} ${latest.length} times in a row, with the same arguments and the same result.`;
  return { kind: 'repeating', message };
}

function gist({ asked: { name, args }, response }: AgentCall): string {
  // A model that invents a new key each time still repeats itself.
  const intent = isJsonObject(args) ? { ...args, idempotencyKey: null } : args;
  return stringify([name, intent, response]);
}
