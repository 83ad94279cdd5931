import type { Json, Problem } from '../base/json/value.ts';
import type { Effect } from '../tools/effect.ts';
import type { ThrownError } from '../tools/host.ts';
import type { SourcePlace } from '../tools/source-place.ts';
import type { FramePlace, ToolSource } from '../tools/tool.ts';
import type { CallFinding, Trace } from '../tools/trace.ts';

export const OUTCOMES = [
  'ok',
  'error',
  'threw',
  'invalid',
  'denied',
  'cancelled',
  'timeout',
  'gone',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** `other` is any agent that is not Toolscope. */
export const CALLERS = ['user', 'replay', 'agent', 'eval', 'mcp', 'check', 'map', 'other'] as const;
export type Caller = (typeof CALLERS)[number];

/** `waiting`: a form is filled, and waits for its user. */
export type CallPhase = 'checking' | 'asking' | 'running' | 'waiting';

/** What is known of a call once it starts. */
export interface CallStart {
  id: string;
  /** Milliseconds since the epoch. */
  startedAt: number;
  caller: Caller;
  /** The top frame's address when the call began. */
  url: string;
  origin: string;
  /** The iframe that has the tool. Absent for the top frame. */
  frame?: FramePlace;
  tool: string;
  source: ToolSource;
  schemaHash: string;
  scope?: string;
  effect: Effect;
  /** The tool was only partly known (see `Tool.partial`), so `effect` may be a fallback. */
  partial?: boolean;
  args: Json;
  /** The call only previews its effect: it was made with `dryRun: true`. */
  dryRun?: boolean;
  /** Its requests were held and given made-up answers, so the server got none of them. */
  rehearsed?: boolean;
}

export interface CallEnd {
  outcome: Outcome;
  /** False if it is certain that the call never reached its tool. */
  sent: boolean;
  /** A form was filled in, but never submitted. */
  unsubmitted?: boolean;
  /** The text that the tool returned, exactly as an agent gets it. */
  result?: string;
  /** For every outcome but `ok`: what really went wrong. */
  error?: ThrownError;
  /** Where `error` was thrown in the app's own source. */
  location?: SourcePlace;
  /** For `invalid`: what is wrong with which argument. */
  problems?: Problem[];
  /** For `invalid`: the check itself failed, as on a broken schema, so the arguments may be fine. */
  unchecked?: boolean;
  /** What an agent gets instead, where the browser hides the real error or result. */
  agentError?: string;
  note?: string;
  trace?: Trace;
  /** How the call broke what its tool declares. An agent is not told of these. */
  findings?: CallFinding[];
}

/** The call was sent and no answer came, so nobody knows whether it took effect. */
export function mayHaveActed(
  end: Pick<CallRecord, 'outcome' | 'sent' | 'unsubmitted' | 'rehearsed'>,
): boolean {
  const { outcome, sent, unsubmitted, rehearsed } = end;
  return sent && !unsubmitted && !rehearsed && ['cancelled', 'timeout', 'gone'].includes(outcome);
}

export interface CallRecord extends CallStart, CallEnd {
  /** From sending the call to its end; 0 if it was not sent. */
  durationMs: number;
}
