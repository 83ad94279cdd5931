import type { Connection } from './provider.ts';
import type { Transport } from './transport.ts';

// What Chat Completions and the Responses API share.

export function authorization({ apiKey }: Connection): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

export async function listModels(transport: Transport): Promise<string[]> {
  const { connection } = transport;
  const response = await transport.fetch(`${connection.baseUrl}/models`, {
    headers: authorization(connection),
  });
  // Ollama with no model installed sends null.
  const { data } = (await response.json()) as { data: { id: string }[] | null };
  return data === null ? [] : data.map(({ id }) => id).toSorted();
}
