import { createModel } from './create-model.ts';
import { PRESETS } from './presets.ts';
import type { Protocol } from './protocol.ts';
import type { Provider } from './provider.ts';
import { Transport } from './transport.ts';

const OPENAI_URL = 'https://api.openai.com/v1';
const ANTHROPIC_URL = 'https://api.anthropic.com';

/** No model has to load for a list of models. */
const LIST_MS = 15_000;

/** Regional addresses, such as eu.api.openai.com, are OpenAI's own too. */
const isOpenAi = (baseUrl: string): boolean =>
  /^https:\/\/(\w+\.)?api\.openai\.com(\/|$)/.test(baseUrl);

const needsOpenAiKey = (baseUrl: string): boolean =>
  isOpenAi(baseUrl) || PRESETS.some((preset) => preset.baseUrl === baseUrl && preset.needsKey);

const loadResponses = async (): Promise<Protocol> =>
  (await import('./responses/protocol.ts')).responses;

interface Definition extends Omit<Provider, 'createModel' | 'listModels'> {
  maxTools: number;
  /** Most users need one protocol or none, so each is loaded on its first use. */
  load: (baseUrl: string) => Promise<Protocol>;
}

function provider({ maxTools, load, ...facts }: Definition): Provider {
  return {
    ...facts,
    createModel: (connection, name) => createModel({ connection, name, maxTools, load }),
    async listModels(connection, signal) {
      const protocol = await load(connection.baseUrl);
      const transport = new Transport(connection);
      return transport.run({ signal, silenceLimitMs: LIST_MS }, () =>
        protocol.listModels(transport),
      );
    },
  };
}

export const PROVIDERS = {
  gemini: provider({
    label: 'Gemini',
    defaultBaseUrl: 'https://generativelanguage.googleapis.com',
    defaultModel: 'gemini-flash-latest',
    keyVariable: 'GEMINI_API_KEY',
    needsKey: () => true,
    maxTools: 512,
    load: async () => (await import('./gemini/protocol.ts')).gemini,
  }),
  anthropic: provider({
    label: 'Anthropic',
    defaultBaseUrl: ANTHROPIC_URL,
    defaultModel: 'claude-sonnet-5-6',
    keyVariable: 'ANTHROPIC_API_KEY',
    needsKey: (baseUrl) => baseUrl === ANTHROPIC_URL || baseUrl === `${ANTHROPIC_URL}/v1`,
    maxTools: 512,
    load: async () => (await import('./anthropic/protocol.ts')).anthropic,
  }),
  'openai-responses': provider({
    label: 'OpenAI (Responses API)',
    defaultBaseUrl: OPENAI_URL,
    defaultModel: '',
    keyVariable: 'OPENAI_API_KEY',
    needsKey: needsOpenAiKey,
    maxTools: 128,
    load: loadResponses,
  }),
  openai: provider({
    label: 'OpenAI-compatible',
    defaultBaseUrl: OPENAI_URL,
    defaultModel: '',
    keyVariable: 'OPENAI_API_KEY',
    needsKey: needsOpenAiKey,
    maxTools: 128,
    // OpenAI's current models refuse tools on Chat Completions.
    load: async (baseUrl) =>
      isOpenAi(baseUrl) ? loadResponses() : (await import('./chat/protocol.ts')).chat,
  }),
} satisfies Record<string, Provider>;

export type ProviderId = keyof typeof PROVIDERS;
