import type { Message, ModelMessage, ModelRequest } from '../../core/agent/model.ts';
import { safeName } from '../../core/agent/offer.ts';
import { isJsonObject, type JsonObject } from '../../core/json/value.ts';
import { acceptedParameters } from './parameters.ts';

export const OPENAI = 'openai';

export function requestBody(model: string, { system, history, tools }: ModelRequest): JsonObject {
  const functions = tools.map(({ name, tool }) => ({
    type: 'function',
    function: { name, description: tool.description, parameters: acceptedParameters(tool) },
  }));
  return {
    model,
    stream: true,
    stream_options: { include_usage: true },
    messages: [{ role: 'system', content: system }, ...history.flatMap(messagesOf)],
    ...(tools.length > 0 && { tools: functions }),
  };
}

function messagesOf(message: Message, at: number, history: readonly Message[]): JsonObject[] {
  if (message.role === 'user') return [{ role: 'user', content: message.text }];
  if (message.role === 'model') return [assistantMessage(message, at)];
  return message.responses.map((response, index) => ({
    role: 'tool',
    tool_call_id: callId(history[at - 1] as ModelMessage, at - 1, index),
    content: JSON.stringify(response),
  }));
}

function assistantMessage(turn: ModelMessage, at: number): JsonObject {
  if (turn.calls.length === 0) return { role: 'assistant', content: turn.text };
  const extras = turn.native?.provider === OPENAI ? (turn.native.content as JsonObject[]) : [];
  const calls = turn.calls.map(({ name, args }, index) => ({
    ...extras[index],
    id: callId(turn, at, index),
    type: 'function',
    // Local servers parse the history's arguments, and refuse it all if one is broken.
    function: { name: safeName(name), arguments: JSON.stringify(isJsonObject(args) ? args : {}) },
  }));
  return { role: 'assistant', content: turn.text || null, tool_calls: calls };
}

/** The API needs an id, which seeded calls, Gemini's and those of some local servers lack. */
function callId(turn: ModelMessage, at: number, index: number): string {
  const own = turn.native?.provider === OPENAI ? turn.calls[index]?.id : undefined;
  return own ?? `call_${at}_${index}`;
}
