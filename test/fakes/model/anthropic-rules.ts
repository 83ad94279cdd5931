import { createHash } from 'node:crypto';
import type { BetaThinkingConfigAdaptive } from '@anthropic-ai/sdk/resources/beta/messages';
import type {
  ContentBlockParam,
  MessageCreateParamsStreaming,
  MessageParam,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { ErrorType } from '@anthropic-ai/sdk/resources/shared';
import { isJsonObject } from '../../../src/core/base/json/value.ts';
import { FUNCTION_NAME, IMAGE_URL, Refusal, unknownField } from './rules.ts';

export type MessagesRequest = Omit<MessageCreateParamsStreaming, 'tools' | 'thinking'> & {
  tools?: Tool[];
  thinking?: BetaThinkingConfigAdaptive;
};

const BINDING_BETA = 'thinking-binding-controls-2026-08-01';

export function refusal(status: number, type: ErrorType, message: string): Refusal {
  return new Refusal(status, { type, message }, { type: 'error' });
}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw refusal(400, 'invalid_request_error', message);
}

export const blocksOf = ({ content }: MessageParam): ContentBlockParam[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

export const imagesOf = (block: ContentBlockParam): string[] =>
  block.type === 'tool_result' && Array.isArray(block.content)
    ? block.content.flatMap((part) =>
        part.type === 'image' && part.source.type === 'base64'
          ? [`data:${part.source.media_type};base64,${part.source.data}`]
          : [],
      )
    : [];

const hash = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** Covers a block's own text, and everything before the message at position `at`. */
export function signatureOf(thinking: string, request: MessagesRequest, at: number): string {
  return `${hash(thinking)}.${hash([request.system, request.tools, request.messages.slice(0, at)])}`;
}

export function checkRequest(request: MessagesRequest, betas: string): void {
  const field = unknownField(request, [
    'model',
    'max_tokens',
    'system',
    'messages',
    'tools',
    'tool_choice',
    'thinking',
    'stream',
  ]);
  demand(!field, `${field}: Extra inputs are not permitted`);
  demand(request.max_tokens > 0, 'max_tokens: Field required');
  demand(request.stream, 'This fake only streams.');
  demand(
    !request.thinking?.block_binding || betas.includes(BINDING_BETA),
    'thinking.adaptive.block_binding: Extra inputs are not permitted',
  );
  checkTools(request.tools ?? []);
  const { messages } = request;
  demand(messages?.at(-1)?.role === 'user', 'The conversation must end with a user message.');
  for (const [at, message] of messages.entries()) {
    demand(message.content.length > 0, `messages.${at}: all messages must have non-empty content`);
    for (const block of blocksOf(message)) checkBlock(block, request, at);
    checkResults(message, messages[at - 1], at);
  }
}

function checkTools(tools: Tool[]): void {
  demand(
    new Set(tools.map(({ name }) => name)).size === tools.length,
    'Tool names must be unique.',
  );
  for (const [index, { name, input_schema: schema }] of tools.entries()) {
    const at = `tools.${index}.custom`;
    demand(FUNCTION_NAME.test(name), `${at}.name: String should match pattern`);
    demand(schema?.type === 'object', `${at}.input_schema.type: Input should be 'object'`);
    demand(
      ['oneOf', 'allOf', 'anyOf'].every((key) => !(key in schema)),
      `${at}.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`,
    );
    demand(
      Object.keys(schema.properties ?? {}).every((key) => /^[\w.-]{1,64}$/.test(key)),
      `${at}.input_schema.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'`,
    );
  }
}

function checkBlock(block: ContentBlockParam, request: MessagesRequest, at: number): void {
  const where = `messages.${at}.content`;
  demand(
    imagesOf(block).every((url) => IMAGE_URL.test(url)),
    `${where}: invalid base64 image`,
  );
  if (block.type === 'text') {
    demand(block.text.trim(), 'messages: text content blocks must contain non-whitespace text');
  } else if (block.type === 'tool_use') {
    demand(/^[\w-]+$/.test(block.id ?? ''), `${where}.tool_use.id: String should match pattern`);
    demand(
      isJsonObject(block.input),
      `${where}.tool_use.input: Input should be a valid dictionary`,
    );
  } else if (block.type === 'thinking') {
    const [text, prefix] = signatureOf(block.thinking, request, at).split('.');
    demand(
      block.signature.startsWith(`${text}.`),
      `${where}: Invalid \`signature\` in \`thinking\` block`,
    );
    demand(
      block.signature.endsWith(`.${prefix}`) ||
        request.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block',
      `${where}: The \`thinking\` block is bound to a different conversation.`,
    );
  }
}

function checkResults(message: MessageParam, before: MessageParam | undefined, at: number): void {
  const asked = (before ? blocksOf(before) : []).flatMap((block) =>
    block.type === 'tool_use' ? [block.id] : [],
  );
  const answered = blocksOf(message).flatMap((block) =>
    block.type === 'tool_result' ? [block.tool_use_id] : [],
  );
  demand(
    asked.join() === answered.join(),
    `messages.${at}: Each \`tool_use\` block must have a corresponding \`tool_result\` block in the next message.`,
  );
}
