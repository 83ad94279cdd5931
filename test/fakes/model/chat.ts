import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import { argumentsText, halves, tokensIn, type FakeApi, type View } from './api.ts';
import { callsOf, checkRequest, imagesOf, type ChatRequest } from './chat-rules.ts';
import { OPENAI, routeTo } from './openai-shared.ts';

type Choice = ChatCompletionChunk.Choice;
type Delta = Choice['delta'] & { reasoning_content?: string };

export function chatApi(): FakeApi<ChatRequest> {
  const reasonings = new Map<string, string>();
  let callCount = 0;

  return {
    ...OPENAI,

    route: routeTo<ChatRequest>('/v1/chat/completions', (request) => {
      checkRequest(request, reasonings);
      return { view: viewOf(request) };
    }),

    events({ text = '', calls = [], reasoning = '', finishReason, inputTokens }, { body }) {
      const chunk = (delta: Delta, reason: string | null = null) =>
        ({
          object: 'chat.completion.chunk',
          choices: [{ index: 0, delta, finish_reason: reason as Choice['finish_reason'] }],
        }) satisfies Partial<ChatCompletionChunk>;
      const fragments = calls.flatMap(({ name, args, id = `call_${++callCount}` }, index) => {
        if (reasoning) reasonings.set(id, reasoning);
        return [
          { index, id, type: 'function' as const, function: { name, arguments: '' } },
          ...halves(argumentsText(args)).map((piece) => ({
            index,
            function: { arguments: piece },
          })),
        ];
      });
      const usage = {
        prompt_tokens: inputTokens ?? tokensIn(body),
        completion_tokens: tokensIn([text, calls]),
      } satisfies Partial<ChatCompletionChunk['usage']>;
      return [
        ...halves(reasoning).map((piece) => chunk({ reasoning_content: piece })),
        ...halves(text).map((content) => chunk({ content })),
        ...fragments.map((fragment) => chunk({ tool_calls: [fragment] })),
        chunk({}, finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
        ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
        '[DONE]',
      ];
    },
  };
}

function viewOf(body: ChatRequest): View<ChatRequest> {
  const { messages } = body;
  const asked = messages.filter(
    ({ role, content }) => role === 'user' && typeof content === 'string',
  );
  const prompts = asked.map(({ content }) => content as string);
  const latest = messages.slice(messages.indexOf(asked.at(-1)!));
  const responses = latest.filter(({ role }) => role === 'tool');
  return {
    body,
    system: (messages.find(({ role }) => role === 'system')?.content as string) ?? '',
    prompts,
    prompt: prompts.at(-1),
    tools: (body.tools ?? []).flatMap((tool) => (tool.type === 'function' ? [tool.function] : [])),
    results: latest.flatMap(callsOf).map((call, index) => ({
      name: call.function.name,
      args: JSON.parse(call.function.arguments),
      response: JSON.parse(responses[index]!.content as string),
    })),
    images: messages.flatMap(imagesOf),
  };
}
