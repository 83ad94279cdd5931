import { Anthropic, APIError } from '@anthropic-ai/sdk';
import type { AnthropicBeta } from '@anthropic-ai/sdk/resources/beta';
import type { MessageCreateParams } from '@anthropic-ai/sdk/resources/messages';
import { unusable } from '../endings.ts';
import type { Protocol } from '../protocol.ts';
import type { Transport } from '../transport.ts';
import { replyOf } from './reply.ts';
import { FALLBACKS, requestBody } from './request.ts';

const BINDING_BETA = 'thinking-binding-controls-2026-08-01' satisfies AnthropicBeta;

/** Anthropic's Messages API, through Anthropic's SDK. */
export const anthropic: Protocol<MessageCreateParams> = {
  fallbacks: FALLBACKS,
  requestBody,

  async send(transport, body, { tools, onText }) {
    const inputs: string[] = [];
    const message = await clientFor(transport, body.thinking && { 'anthropic-beta': BINDING_BETA })
      .messages.stream(body)
      .on('streamEvent', (event) => {
        if (event.type !== 'content_block_delta') return;
        const { delta, index } = event;
        if (delta.type === 'text_delta') onText?.(delta.text);
        if (delta.type === 'input_json_delta') {
          inputs[index] = (inputs[index] ?? '') + delta.partial_json;
        }
      })
      .finalMessage()
      .catch((error: Error) => {
        if (error instanceof APIError && error.error) throw transport.failureInStream(error.error);
        const isUnreadable =
          error.cause instanceof SyntaxError || error.cause instanceof RangeError;
        throw isUnreadable && inputs.length > 0 ? unusable.malformedCall('invalid JSON') : error;
      });
    return replyOf(message, inputs, tools);
  },

  async listModels(transport) {
    const { data } = await clientFor(transport).models.list({ limit: 1000 });
    return data.filter(({ lifecycle }) => lifecycle !== 'retired').map(({ id }) => id);
  },
};

function clientFor(transport: Transport, headers?: Record<string, string>): Anthropic {
  const { baseUrl, apiKey } = transport.connection;
  return new Anthropic({
    // The SDK adds /v1 itself, and other providers' base URLs end in it.
    baseURL: baseUrl.replace(/\/v1$/, ''),
    // Without a key, the SDK would look for credentials on disk. Our fetch sets the real header.
    apiKey: 'unused',
    fetch: transport.fetchWith((given) => ({
      'anthropic-version': given.get('anthropic-version')!,
      ...(globalThis.location && { 'anthropic-dangerous-direct-browser-access': 'true' }),
      ...(apiKey && { 'x-api-key': apiKey }),
      ...headers,
    })),
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
    dangerouslyAllowBrowser: true,
  });
}
