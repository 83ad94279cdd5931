import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { JsonObject } from '../../core/json/value.ts';
import { authorization, listModels } from '../openai-common.ts';
import type { Protocol } from '../protocol.ts';
import { ChatReply } from './reply.ts';
import { FALLBACKS, requestBody } from './request.ts';

/**
 * Chat Completions, as the many servers that copy it speak it. OpenAI's SDK is not used here: it joins
 * only OpenAI's own fields and shapes, so it would save no code.
 */
export const chat: Protocol<JsonObject> = {
  fallbacks: FALLBACKS,
  requestBody,

  async send(transport, body, { onText }) {
    const { connection } = transport;
    const response = await transport.fetch(`${connection.baseUrl}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...authorization(connection) },
      body: JSON.stringify(body),
    });
    const events = response
      .body!.pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    const reply = new ChatReply((error) => transport.failureInStream(error), onText);
    for (let count = 0; ; count++) {
      const { value: event } = await events.read();
      // Some servers answer a request with tools in one piece, though a stream was asked for.
      if (!event && count === 0) reply.add(transport.received);
      if (!event || event.data === '[DONE]') return reply.end(event !== undefined);
      reply.add(event.data);
    }
  },

  listModels,
};
