import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { ModelReply, ModelRequest } from '../../core/agent/model.ts';
import { failureInStream } from '../failure.ts';
import type { Connection, Provider } from '../provider.ts';
import { Transport } from '../transport.ts';
import { replyOf, textOf, type Chunk } from './reply.ts';
import { requestBody } from './request.ts';

const OPENAI_URL = 'https://api.openai.com/v1';

/** Only an extension has an origin to be refused. */
const corsAdvice =
  globalThis.location?.protocol === 'chrome-extension:'
    ? ' The server must allow extensions by CORS: for Ollama, set OLLAMA_ORIGINS=chrome-extension://* and restart it.'
    : undefined;

export const openai: Provider = {
  label: 'OpenAI-compatible',
  defaultBaseUrl: OPENAI_URL,
  defaultModel: '',
  keyVariable: 'OPENAI_API_KEY',
  needsKey: (baseUrl) => baseUrl === OPENAI_URL,
  createModel: (connection, name) => ({
    name,
    maxTools: 128,
    generate: (request) => generate(connection, name, request),
  }),
  listModels,
};

function authorization({ apiKey }: Connection): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

function generate(
  connection: Connection,
  model: string,
  request: ModelRequest,
): Promise<ModelReply> {
  const subject = { model, tools: request.tools, corsAdvice };
  const transport = new Transport(connection, subject);
  const body = JSON.stringify(requestBody(model, request));
  return transport.run(request, async () => {
    const response = await transport.fetch(`${connection.baseUrl}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...authorization(connection) },
      body,
    });
    const events = response
      .body!.pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    const chunks: Chunk[] = [];
    for (;;) {
      const { value: event } = await events.read();
      if (!event && chunks.length === 0) throw new Error('The response had no events.');
      if (!event || event.data === '[DONE]') return replyOf(chunks, event !== undefined);
      const chunk = JSON.parse(event.data) as Chunk;
      if (chunk.error) throw failureInStream(chunk.error, subject);
      chunks.push(chunk);
      const text = textOf(chunk);
      if (text) request.onText?.(text);
    }
  });
}

function listModels(connection: Connection, signal: AbortSignal): Promise<string[]> {
  const transport = new Transport(connection, { corsAdvice });
  return transport.run({ signal }, async () => {
    const response = await transport.fetch(`${connection.baseUrl}/models`, {
      headers: authorization(connection),
    });
    // Ollama with no model installed sends null.
    const { data } = (await response.json()) as { data: { id: string }[] | null };
    return data === null ? [] : data.map(({ id }) => id).toSorted();
  });
}
