import type { ModelReply, ModelRequest } from '../../core/agent/model.ts';
import { failureInStream } from '../failure.ts';
import type { Connection, Provider } from '../provider.ts';
import { Transport } from '../transport.ts';
import { replyOf, textOf, type Chunk } from './reply.ts';
import { requestBody } from './request.ts';
import { streamChunks } from './sdk.ts';

export const gemini: Provider = {
  label: 'Gemini',
  defaultBaseUrl: 'https://generativelanguage.googleapis.com',
  defaultModel: 'gemini-flash-latest',
  keyVariable: 'GEMINI_API_KEY',
  needsKey: () => true,
  createModel: (connection, name) => ({
    name,
    maxTools: 512,
    generate: (request) => generate(connection, name, request),
  }),
  listModels,
};

function generate(
  connection: Connection,
  model: string,
  request: ModelRequest,
): Promise<ModelReply> {
  const subject = { model, tools: request.tools };
  const transport = new Transport(connection, subject);
  const body = requestBody(request);
  return transport.run(request, async () => {
    const chunks: Chunk[] = [];
    for await (const chunk of await streamChunks(connection, model, body, transport)) {
      if (chunk.error) throw failureInStream(chunk.error, subject);
      chunks.push(chunk);
      const text = textOf(chunk);
      if (text) request.onText?.(text);
    }
    return replyOf(chunks, transport.received);
  });
}

interface ModelPage {
  models?: { name: string; supportedGenerationMethods?: string[] }[];
  nextPageToken?: string;
}

const MAX_PAGES = 20;

async function listModels(connection: Connection, signal: AbortSignal): Promise<string[]> {
  const names: string[] = [];
  const query = new URLSearchParams({ pageSize: '1000' });
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const transport = new Transport(connection, {});
    const next = await transport.run({ signal }, async () => {
      const response = await transport.fetch(`${connection.baseUrl}/v1beta/models?${query}`, {
        headers: { 'x-goog-api-key': connection.apiKey },
      });
      const { models = [], nextPageToken } = (await response.json()) as ModelPage;
      const usable = models.filter((each) =>
        each.supportedGenerationMethods?.includes('generateContent'),
      );
      names.push(...usable.map(({ name }) => name.replace(/^models\//, '')));
      return nextPageToken;
    });
    if (!next) break;
    query.set('pageToken', next);
  }
  return names;
}
