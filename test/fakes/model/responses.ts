import type {
  Response,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
  ResponseUsage,
} from 'openai/resources/responses/responses';
import { argumentsText, halves, tokensIn, type FakeApi, type Reply, type View } from './api.ts';
import { OPENAI, routeTo } from './openai-shared.ts';
import { checkRequest, imagesOf, sealed, type ResponsesRequest } from './responses-rules.ts';

type Unnumbered<Event> = Event extends unknown ? Omit<Event, 'sequence_number'> : never;

/** A reasoning model: each of its turns begins with a reasoning item. */
export function responsesApi(): FakeApi<ResponsesRequest> {
  const reasoningOf = new Map<string, string>();
  let count = 0;

  function outputOf({ text, calls = [] }: Reply, { include }: ResponsesRequest) {
    const id = `rs_${++count}`;
    const encrypted = include?.includes('reasoning.encrypted_content') ? sealed(id) : null;
    const items: ResponseOutputItem[] = calls.map((call) => ({
      type: 'function_call',
      id: `fc_${++count}`,
      call_id: call.id ?? `call_${count}`,
      name: call.name,
      arguments: argumentsText(call.args),
      status: 'completed',
    }));
    if (text) {
      const content = [{ type: 'output_text' as const, text, annotations: [] }];
      items.unshift({
        type: 'message',
        id: `msg_${++count}`,
        role: 'assistant',
        status: 'completed',
        content,
      });
    }
    for (const item of items) reasoningOf.set(item.id!, id);
    items.unshift({ type: 'reasoning', id, summary: [], encrypted_content: encrypted });
    return items;
  }

  return {
    ...OPENAI,
    namesEvents: true,

    route: routeTo<ResponsesRequest>('/v1/responses', (request) => {
      checkRequest(request, reasoningOf);
      return { view: viewOf(request) };
    }),

    events(reply, { body }) {
      const { text = '', finishReason, inputTokens = tokensIn(body) } = reply;
      const output = outputOf(reply, body);
      const response = {
        status: finishReason ? 'incomplete' : 'completed',
        incomplete_details: finishReason ? { reason: finishReason } : null,
        output,
        usage: { input_tokens: inputTokens, output_tokens: tokensIn(output) } as ResponseUsage,
      } as Response;
      const place = { item_id: output[1]?.id ?? '', output_index: 1, content_index: 0 };
      const events: Unnumbered<ResponseStreamEvent>[] = [
        ...halves(text).map((delta) => ({
          type: 'response.output_text.delta' as const,
          ...place,
          delta,
          logprobs: [],
        })),
        ...output.map((item, at) => ({
          type: 'response.output_item.done' as const,
          output_index: at,
          item,
        })),
        finishReason
          ? { type: 'response.incomplete', response }
          : { type: 'response.completed', response },
      ];
      return events.map((event, index) => ({ ...event, sequence_number: index }));
    },
  };
}

function viewOf(body: ResponsesRequest): View<ResponsesRequest> {
  const { input } = body;
  const isPrompt = (item: ResponseInputItem): item is ResponseInputItem & { content: string } =>
    'role' in item && item.role === 'user';
  const prompts = input.filter(isPrompt).map(({ content }) => content);
  const latest = input.slice(input.findLastIndex(isPrompt));
  const outputs = latest
    .filter((item) => item.type === 'function_call_output')
    .map(({ output }) =>
      typeof output === 'string' ? output : output.find((part) => part.type === 'input_text')!.text,
    );
  return {
    body,
    system: body.instructions ?? '',
    prompts,
    prompt: prompts.at(-1),
    tools: body.tools ?? [],
    results: latest
      .filter((item) => item.type === 'function_call')
      .map((call, index) => ({
        name: call.name,
        args: JSON.parse(call.arguments),
        response: JSON.parse(outputs[index]!),
      })),
    images: input.flatMap(imagesOf),
  };
}
