import type { CallPhase, CallRecord, CallStart } from '../calls/record.ts';
import type { JsonObject } from '../base/json/value.ts';
import type { Gap } from '../tools/gaps.ts';
import type { Tool } from '../tools/tool.ts';
import type { Exchange, Message, ModelCall, ModelImage, ModelMessage, Usage } from './model.ts';
import type { OfferedTool } from './offer.ts';
import { interruptedResponse } from './response.ts';
import type { Retry } from './retry.ts';

export interface AgentCall {
  /** What the model wrote. Its `name` may be an alias: the page's name is `record.tool`. */
  asked: ModelCall;
  /** Absent if the page has no such tool. */
  tool?: Tool;
  /** Absent until its turn comes. */
  phase?: CallPhase;
  /** The call as it is sent, with our idempotency key. It is there from approval to its end. */
  start?: CallStart;
  /** These two are set once the call has ended. */
  record?: CallRecord;
  response?: JsonObject;
  /** The result's images, which go to the model beside `response`. */
  images?: ModelImage[];
}

/** One model request, and the calls that its reply asked for. Immutable: a change makes a new one. */
export interface Step {
  id: string;
  model: string;
  /** The site whose tools were offered. Absent in a conversation of version 1. */
  origin?: string;
  /** Why some of the page's tools may be missing from `offered`. */
  gaps?: readonly Gap[];
  offered: readonly OfferedTool[];
  /** How many tools were past the provider's limit. */
  leftOut: number;
  /** The text so far. */
  text: string;
  /** Set while it waits to repeat the request. */
  retry?: Retry;
  /** When the request was last sent, in milliseconds since the epoch. */
  sentAt?: number;
  exchange?: Exchange;
  durationMs?: number;
  usage?: Usage;
  /** What the model may not have got, such as a part of the context or an image. */
  warnings?: readonly string[];
  /** Absent if the request failed or was stopped. */
  reply?: ModelMessage;
  calls: readonly AgentCall[];
}

/** Each gap that these steps had, once. */
export function gapsIn(steps: readonly Pick<Step, 'gaps'>[]): Gap[] {
  const gaps = steps.flatMap((step) => step.gaps ?? []);
  return [...new Map(gaps.map((gap) => [gap.message, gap])).values()];
}

/** For a call that has not ended: whether it has gone to its tool. */
export function wasSent({ phase }: Pick<AgentCall, 'phase'>): boolean {
  return phase === 'running' || phase === 'waiting';
}

/** The messages that a step adds to the history. Providers require a response to every call. */
export function messagesOf(step: {
  reply?: ModelMessage;
  calls: readonly Pick<AgentCall, 'phase' | 'response' | 'images'>[];
}): Message[] {
  if (!step.reply) return [];
  if (step.calls.length === 0) return [step.reply];
  const responses = step.calls.map((call) => call.response ?? interruptedResponse(wasSent(call)));
  const images = step.calls.map((call) => call.images ?? []);
  return [step.reply, { role: 'tool', responses, ...(images.flat().length > 0 && { images }) }];
}
