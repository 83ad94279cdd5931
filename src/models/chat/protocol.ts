import type { JsonObject } from '../../core/base/json/value.ts';
import { postForEvents } from '../events.ts';
import { authorization, listModels } from '../openai-common.ts';
import type { Protocol } from '../protocol.ts';
import { ChatReply } from './reply.ts';
import { FALLBACKS, requestBody } from './request.ts';

/** Chat Completions, as the many servers that copy it speak it. */
export const chat: Protocol<JsonObject> = {
  fallbacks: FALLBACKS,
  requestBody,

  async send(transport, body, { onText }) {
    const { connection } = transport;
    const url = `${connection.baseUrl}/chat/completions`;
    const events = postForEvents(transport, { url, headers: authorization(connection), body });
    const reply = new ChatReply((error) => transport.failureInStream(error), onText);
    let hasStreamed = false;
    for await (const { data } of events) {
      if (data === '[DONE]') return reply.end(true);
      reply.add(data);
      hasStreamed = true;
    }
    // Some servers answer a request with tools in one piece, though a stream was asked for.
    if (!hasStreamed) reply.add(transport.received);
    return reply.end(false);
  },

  listModels,
};
