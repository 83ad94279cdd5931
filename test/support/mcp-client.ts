import { Client } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';

/** The two generations of the protocol, which ask, cancel and notify in different ways. */
export const ERAS = ['2025', '2026'];

/** The official client. `answer` gives it a user, who is handed each question. */
export async function connectClient(transport, { era = '2025', answer } = {}) {
  const changes = [];
  const errors = [];
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: answer ? { elicitation: {} } : {},
      versionNegotiation: { mode: era === '2026' ? { pin: '2026-07-28' } : 'legacy' },
      listChanged: {
        tools: {
          debounceMs: 0,
          onChanged: (_, tools) => changes.push(tools?.map(({ name }) => name)),
        },
      },
    },
  );
  if (answer) client.setRequestHandler('elicitation/create', ({ params }) => answer(params));
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());

  return {
    client,
    /** The names of the tools, after each `list_changed`. */
    changes,
    errors,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: async (name, args = {}, options = {}) => {
      const result = await client.callTool({ name, arguments: args }, options);
      return { ...result, text: result.content.map(({ text }) => text).join('\n') };
    },
  };
}
