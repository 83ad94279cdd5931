import type { JsonObject } from '../../core/base/json/value.ts';
import type { Protocol } from '../protocol.ts';
import type { Transport } from '../transport.ts';
import { replyOf, textOf, type Chunk } from './reply.ts';
import { requestBody } from './request.ts';
import { streamChunks } from './sdk.ts';

export const gemini: Protocol<JsonObject> = {
  requestBody,

  async send(transport, body, { model, onText }) {
    const chunks: Chunk[] = [];
    for await (const chunk of await streamChunks(model, body, transport)) {
      if (chunk.error) throw transport.failureInStream(chunk.error);
      chunks.push(chunk);
      const text = textOf(chunk);
      if (text) onText?.(text);
    }
    return replyOf(chunks, transport.received);
  },

  listModels,
};

interface ModelPage {
  models?: { name: string; supportedGenerationMethods?: string[] }[];
  nextPageToken?: string;
}

const MAX_PAGES = 20;

async function listModels(transport: Transport): Promise<string[]> {
  const { baseUrl, apiKey } = transport.connection;
  const names: string[] = [];
  const query = new URLSearchParams({ pageSize: '1000' });
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const response = await transport.fetch(`${baseUrl}/v1beta/models?${query}`, {
      headers: { 'x-goog-api-key': apiKey },
    });
    const { models = [], nextPageToken } = (await response.json()) as ModelPage;
    const usable = models.filter((each) =>
      each.supportedGenerationMethods?.includes('generateContent'),
    );
    names.push(...usable.map(({ name }) => name.replace(/^models\//, '')));
    if (!nextPageToken) break;
    query.set('pageToken', nextPageToken);
  }
  return names;
}
