import type { Message, ModelMessage } from '../../../agent/model.ts';
import { safeName } from '../../../agent/offer.ts';
import { responseFor } from '../../../agent/response.ts';
import type { JsonObject } from '../../../base/json/value.ts';
import { LIMITS } from '../../../base/limits.ts';
import type { EvalMessage } from '../file/case.ts';
import { exactText, isExactObject, toJson, type Exact } from '../file/exact.ts';

interface Turn {
  reply: ModelMessage;
  /** By the position of its call. */
  responses: JsonObject[];
}

/** A case's messages as a history that providers take: each call has its response, and no other. */
export function toHistory(messages: readonly EvalMessage[]): Message[] {
  const parts: (Turn | string)[] = [];
  const newTurn = (): Turn => {
    const turn: Turn = { reply: { role: 'model', text: '', calls: [] }, responses: [] };
    parts.push(turn);
    return turn;
  };

  for (const message of messages) {
    const last = parts.at(-1);
    const turn = typeof last === 'object' ? last : undefined;
    const unanswered = (): Turn => (turn?.responses.length === 0 ? turn : newTurn());
    if (message.type === 'functioncall') {
      unanswered().reply.calls.push({
        name: safeName(message.name),
        args: toJson(message.arguments),
      });
    } else if (message.type === 'functionresponse') {
      respond(turn ?? newTurn(), safeName(message.name), message.response);
    } else if (message.content.trim() === '') {
      continue;
    } else if (message.role === 'user') {
      parts.push(message.content);
    } else {
      const { reply } = unanswered();
      reply.text = [reply.text, message.content].filter(Boolean).join('\n\n');
    }
  }
  return parts.flatMap(messagesOf);
}

function respond({ reply, responses }: Turn, name: string, response: Exact): void {
  let index = reply.calls.findIndex((call, at) => call.name === name && !responses[at]);
  if (index < 0) index = reply.calls.push({ name, args: {} }) - 1;
  responses[index] = asResponse((isExactObject(response) ? response.result : null) ?? response);
}

/** In the same form as the results of the calls that follow. */
function asResponse(value: Exact): JsonObject {
  return responseFor(
    { outcome: 'ok', sent: true, result: exactText(value) },
    LIMITS.modelResultChars,
  );
}

function messagesOf(part: Turn | string): Message[] {
  if (typeof part === 'string') return [{ role: 'user', text: part }];
  const responses = part.reply.calls.map((_, at) => part.responses[at] ?? asResponse({}));
  return responses.length > 0 ? [part.reply, { role: 'tool', responses }] : [part.reply];
}
