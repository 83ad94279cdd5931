import { GoogleGenerativeAI, type GenerateContentRequest } from '@google/generative-ai';
import type { JsonObject } from '../../core/base/json/value.ts';
import type { Transport } from '../transport.ts';
import type { Chunk } from './reply.ts';

/** The only use of Google's SDK, as a bare transport: its chat and its aggregation corrupt calls. */
export async function streamChunks(
  name: string,
  body: JsonObject,
  transport: Transport,
): Promise<AsyncIterable<Chunk>> {
  const { apiKey, baseUrl } = transport.connection;
  const model = new GoogleGenerativeAI(apiKey).getGenerativeModel({ model: name }, { baseUrl });
  const { stream, response } = await withFetch(transport.fetch, () =>
    model.generateContentStream(body as unknown as GenerateContentRequest),
  );
  // The aggregate fails along with the stream, which is where that is handled.
  response.catch(() => {});
  return stream as AsyncIterable<Chunk>;
}

/**
 * The SDK has no option for its own `fetch`, and we need one: to refuse redirects, and to keep the
 * exact bytes. It reads the global before its first `await`, so no other code sees the swap.
 */
function withFetch<T>(replacement: Transport['fetch'], start: () => T): T {
  const original = globalThis.fetch;
  globalThis.fetch = replacement as typeof fetch;
  try {
    return start();
  } finally {
    globalThis.fetch = original;
  }
}
