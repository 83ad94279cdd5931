import type { BetaThinkingConfigAdaptive } from '@anthropic-ai/sdk/resources/beta/messages';
import type {
  Base64ImageSource,
  ContentBlockParam,
  MessageParam,
  MessageCreateParams,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { Message, ModelMessage, ToolMessage } from '../../core/agent/model.ts';
import { safeName } from '../../core/agent/offer.ts';
import { aliasedSchema } from '../../core/tools/schema/portable.ts';
import { argumentsToResend } from '../calls.ts';
import { callId, nativeOf } from '../history.ts';
import type { Prompt } from '../protocol.ts';

export const ANTHROPIC = 'anthropic';

/** The API requires a limit. Thinking counts towards it, and every current model allows this one. */
const MAX_TOKENS = 16_000;

/**
 * A thinking block is bound to the system prompt and the tools that it was written with, and a page's
 * tools change between steps. This has the server drop such a block instead of refusing the request.
 */
const DROP_STALE_THINKING = {
  type: 'adaptive',
  block_binding: { prefix_mismatch_behavior: 'drop_block' },
} satisfies BetaThinkingConfigAdaptive;

export const FALLBACKS = {
  /** Older models and other servers do not know the option above. */
  noBinding: /block_binding|adaptive|anthropic-beta/i,
  noThinking: /thinking/i,
};

const isThinking = ({ type }: ContentBlockParam): boolean =>
  type === 'thinking' || type === 'redacted_thinking';

export function requestBody(
  model: string,
  { system, history, tools }: Prompt,
  fallbacks: ReadonlySet<string>,
): MessageCreateParams {
  const blocksOf = (message: Message, at: number): ContentBlockParam[] => {
    if (message.role === 'user') return [{ type: 'text', text: message.text }];
    if (message.role === 'tool') return results(message, history[at - 1] as ModelMessage, at - 1);
    return (nativeOf<ContentBlockParam[]>(message, ANTHROPIC) ?? plainTurn(message, at))
      .filter((block) => !isThinking(block) || !fallbacks.has('noThinking'))
      .filter((block) => block.type !== 'text' || block.text.trim() !== '');
  };
  const messages = history.map((message, at) => ({
    role: message.role === 'model' ? 'assistant' : 'user',
    content: blocksOf(message, at),
  })) satisfies MessageParam[];
  // We never ask for thinking, so only a model that thinks by default has written any.
  const hasThinking = messages.some(({ content }) => content.some(isThinking));
  const declared = tools.map(({ name, tool }) => ({
    name,
    description: tool.description,
    input_schema: aliasedSchema(tool).schema as Tool.InputSchema,
  }));
  return {
    model,
    max_tokens: MAX_TOKENS,
    system,
    ...(tools.length > 0 && { tools: declared }),
    messages,
    ...(hasThinking && !fallbacks.has('noBinding') && { thinking: DROP_STALE_THINKING }),
  };
}

function plainTurn(turn: ModelMessage, at: number): ContentBlockParam[] {
  const calls = turn.calls.map((call, index) => ({
    type: 'tool_use' as const,
    id: callId(turn, ANTHROPIC, at, index),
    name: safeName(call.name),
    input: argumentsToResend(call),
  }));
  return [{ type: 'text', text: turn.text }, ...calls];
}

function results(message: ToolMessage, turn: ModelMessage, at: number): ContentBlockParam[] {
  return message.responses.map((response, index) => {
    const text = JSON.stringify(response);
    const images = (message.images?.[index] ?? []).map(({ mimeType, data }) => ({
      type: 'image' as const,
      source: { type: 'base64', media_type: mimeType, data } satisfies Base64ImageSource,
    }));
    return {
      type: 'tool_result',
      tool_use_id: callId(turn, ANTHROPIC, at, index),
      content: images.length > 0 ? [{ type: 'text', text }, ...images] : text,
      ...('error' in response && { is_error: true }),
    };
  });
}
