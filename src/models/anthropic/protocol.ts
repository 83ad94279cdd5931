import type { AnthropicBeta } from '@anthropic-ai/sdk/resources/beta';
import type {
  MessageCreateParams,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import type { ModelInfo } from '@anthropic-ai/sdk/resources/models';
import { postForJsonEvents } from '../events.ts';
import type { Protocol } from '../protocol.ts';
import type { Connection } from '../provider.ts';
import { replyOf } from './reply.ts';
import { FALLBACKS, requestBody } from './request.ts';
import { joinEvents } from './stream.ts';

/** The version that the SDK's types describe. Compare it with the SDK's when that is updated. */
const API_VERSION = '2026-10-21';
const BINDING_BETA = 'thinking-binding-controls-2026-08-01' satisfies AnthropicBeta;

/** Anthropic's Messages API. */
export const anthropic: Protocol<MessageCreateParams> = {
  fallbacks: FALLBACKS,
  requestBody,

  async send(transport, body, { tools, onText }) {
    const { connection } = transport;
    const events = postForJsonEvents<RawMessageStreamEvent>(transport, {
      url: urlOf(connection, 'messages'),
      headers: {
        ...headersOf(connection),
        ...(body.thinking && { 'anthropic-beta': BINDING_BETA }),
      },
      body: { ...body, stream: true },
    });
    return replyOf(await joinEvents(events, onText), tools);
  },

  async listModels(transport) {
    const { connection } = transport;
    const response = await transport.fetch(urlOf(connection, 'models?limit=1000'), {
      headers: headersOf(connection),
    });
    const { data } = (await response.json()) as { data?: ModelInfo[] | null };
    return (data ?? []).filter(({ lifecycle }) => lifecycle !== 'retired').map(({ id }) => id);
  },
};

/** Anthropic's own base URL has no /v1, but those of other providers end in it. */
function urlOf({ baseUrl }: Connection, path: string): string {
  return `${baseUrl.replace(/\/v1$/, '')}/v1/${path}`;
}

function headersOf({ apiKey, workspace }: Connection): Record<string, string> {
  return {
    'anthropic-version': API_VERSION,
    ...(globalThis.location && { 'anthropic-dangerous-direct-browser-access': 'true' }),
    ...(apiKey && { 'x-api-key': apiKey }),
    ...(workspace && { 'anthropic-workspace-id': workspace }),
  };
}
