import type { CallPhase } from '../calls/pipeline.ts';
import type { CallRecord } from '../calls/record.ts';
import type { JsonObject } from '../json/value.ts';
import type { Tool } from '../tools/tool.ts';
import type { Exchange, Message, ModelCall, ModelMessage, Usage } from './model.ts';
import type { OfferedTool } from './offer.ts';
import type { Retry } from './retry.ts';

export interface AgentCall {
  /** What the model wrote. Its `name` may be an alias: the page's name is `record.tool`. */
  asked: ModelCall;
  /** Absent if the page has no such tool. */
  tool?: Tool;
  /** Absent until its turn comes. */
  phase?: CallPhase;
  /** These two are there once it has ended. */
  record?: CallRecord;
  response?: JsonObject;
}

/** One model request, and the calls that its reply asked for. Immutable: a change makes a new one. */
export interface Step {
  id: string;
  model: string;
  offered: readonly OfferedTool[];
  /** How many tools were past the provider's limit. */
  leftOut: number;
  /** The text so far. */
  text: string;
  /** Set while it waits to repeat the request. */
  retry?: Retry;
  exchange?: Exchange;
  durationMs?: number;
  usage?: Usage;
  /** Absent if the request failed or was stopped. */
  reply?: ModelMessage;
  calls: readonly AgentCall[];
}

const INTERRUPTED = { error: 'Interrupted: it is not known whether this call ran.' };

/** What a step adds to the history. Every call has its response, or no provider would go on. */
export function messagesOf(step: {
  reply?: ModelMessage;
  calls: readonly Pick<AgentCall, 'response'>[];
}): Message[] {
  if (!step.reply) return [];
  if (step.calls.length === 0) return [step.reply];
  const responses = step.calls.map(({ response }) => response ?? INTERRUPTED);
  return [step.reply, { role: 'tool', responses }];
}
