import type {
  ContentBlock,
  Message,
  MessageDeltaUsage,
  MessageParam,
  RawContentBlockDelta,
  RawMessageDeltaEvent,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import {
  blocksOf,
  checkRequest,
  demand,
  imagesOf,
  refusal,
  signatureOf,
  type MessagesRequest,
} from './anthropic-rules.ts';
import { argumentsText, halves, tokensIn, type FakeApi, type View } from './api.ts';

const MODEL = 'claude-sonnet-5-6';

/** A block as it starts, and the pieces that follow. */
type StreamedBlock = [ContentBlock, RawContentBlockDelta[]];

/** A model that thinks by default: each of its turns with calls begins with a thinking block. */
export function anthropicApi(): FakeApi<MessagesRequest> {
  let callCount = 0;

  return {
    model: MODEL,
    keyVariable: 'ANTHROPIC_API_KEY',
    basePath: '',
    eventEnd: '\n\n',
    namesEvents: true,

    route({ method, url, headers, body }, apiKey) {
      if (apiKey && headers['x-api-key'] !== apiKey) {
        throw refusal(401, 'authentication_error', 'invalid x-api-key');
      }
      if (headers.origin && headers['anthropic-dangerous-direct-browser-access'] !== 'true') {
        const message = "CORS requests must set 'anthropic-dangerous-direct-browser-access' header";
        throw refusal(401, 'authentication_error', message);
      }
      demand(headers['anthropic-version'], 'anthropic-version: header is required');
      const route = `${method} ${url.pathname}`;
      if (route === 'GET /v1/models') {
        const data = [
          { id: MODEL, lifecycle: 'active' },
          { id: 'claude-2', lifecycle: 'retired' },
        ];
        return { json: { data, has_more: false } };
      }
      if (route !== 'POST /v1/messages') throw refusal(404, 'not_found_error', 'Not found');
      const request = JSON.parse(body) as MessagesRequest;
      if (request.model !== MODEL) throw refusal(404, 'not_found_error', `model: ${request.model}`);
      checkRequest(request, String(headers['anthropic-beta']));
      return { view: viewOf(request) };
    },

    failure({ fail, retrySeconds }) {
      if (fail === 'overload') return refusal(529, 'overloaded_error', 'The API is overloaded.');
      const { status, json } = refusal(429, 'rate_limit_error', 'Too many requests.');
      return { status, json, headers: { 'retry-after': String(retrySeconds) } };
    },

    events(
      { text = '', calls = [], reasoning = 'I need a tool.', finishReason, inputTokens },
      { body },
    ) {
      const blocks: StreamedBlock[] = calls.map(({ name, args, id = `toolu_${++callCount}` }) => [
        { type: 'tool_use', id, name, input: {}, caller: { type: 'direct' } },
        halves(argumentsText(args)).map((piece) => ({
          type: 'input_json_delta',
          partial_json: piece,
        })),
      ]);
      if (text) {
        blocks.unshift([
          { type: 'text', text: '', citations: null },
          halves(text).map((piece) => ({ type: 'text_delta', text: piece })),
        ]);
      }
      if (calls.length > 0) {
        const signature = signatureOf(reasoning, body, body.messages.length);
        blocks.unshift([
          { type: 'thinking', thinking: '', signature: '' },
          [
            { type: 'thinking_delta', thinking: reasoning },
            { type: 'signature_delta', signature },
          ],
        ]);
      }
      const usage = { input_tokens: inputTokens ?? tokensIn(body), output_tokens: 1 };
      const reason = finishReason ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
      const message = { type: 'message', role: 'assistant', content: [] as ContentBlock[], usage };
      return [
        { type: 'message_start', message: message as Message },
        ...blocks.flatMap(blockEvents),
        {
          type: 'message_delta',
          delta: { stop_reason: reason } as RawMessageDeltaEvent.Delta,
          usage: { output_tokens: tokensIn(blocks) } as MessageDeltaUsage,
        },
        { type: 'message_stop' },
      ] satisfies RawMessageStreamEvent[];
    },
  };
}

function blockEvents([block, deltas]: StreamedBlock, index: number): RawMessageStreamEvent[] {
  return [
    { type: 'content_block_start', index, content_block: block },
    ...deltas.map((delta) => ({ type: 'content_block_delta' as const, index, delta })),
    { type: 'content_block_stop', index },
  ];
}

function viewOf(body: MessagesRequest): View<MessagesRequest> {
  const { messages } = body;
  const promptsIn = (message: MessageParam): string[] =>
    blocksOf(message).flatMap((block) =>
      message.role === 'user' && block.type === 'text' ? [block.text] : [],
    );
  const prompts = messages.flatMap(promptsIn);
  const latest = messages
    .slice(messages.findLastIndex((message) => promptsIn(message).length > 0))
    .flatMap(blocksOf);
  const outputs = latest
    .filter((block) => block.type === 'tool_result')
    .map(({ content }) =>
      typeof content === 'string' ? content : content!.find((part) => part.type === 'text')!.text,
    );
  return {
    body,
    system: body.system as string,
    prompts,
    prompt: prompts.at(-1),
    tools: (body.tools ?? []).map(({ name, description, input_schema: parameters }) => ({
      name,
      description,
      parameters,
    })),
    results: latest
      .filter((block) => block.type === 'tool_use')
      .map(({ name, input }, index) => ({
        name,
        args: input,
        response: JSON.parse(outputs[index]!),
      })),
    images: messages.flatMap(blocksOf).flatMap(imagesOf),
  };
}
