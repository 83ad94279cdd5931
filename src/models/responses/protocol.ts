import type {
  Response as FinalResponse,
  ResponseCreateParamsStreaming,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import type { ModelReply } from '../../core/agent/model.ts';
import { isJsonObject, type Json } from '../../core/base/json/value.ts';
import { argumentsToResend, parseCall } from '../calls.ts';
import { unusable } from '../endings.ts';
import { postForJsonEvents } from '../events.ts';
import { authorization, listModels } from '../openai-common.ts';
import type { Protocol } from '../protocol.ts';
import { FALLBACKS, requestBody, RESPONSES } from './request.ts';

/** OpenAI's Responses API. */
export const responses: Protocol<ResponseCreateParamsStreaming> = {
  fallbacks: FALLBACKS,
  requestBody,

  async send(transport, body, { onText }) {
    const { connection } = transport;
    const post = {
      url: `${connection.baseUrl}/responses`,
      headers: authorization(connection),
      body,
    };
    const items: ResponseOutputItem[] = [];
    for await (const event of postForJsonEvents<ResponseStreamEvent>(transport, post)) {
      const { type } = event;
      if (type === 'response.output_text.delta' || type === 'response.refusal.delta') {
        onText?.(event.delta);
      }
      if (type === 'response.output_item.done') items.push(event.item);
      if (type === 'error') throw transport.failureInStream(event);
      if (type === 'response.failed') throw transport.failureInStream(event.response.error);
      if (type === 'response.incomplete') throw incomplete(event.response);
      if (type === 'response.completed') return replyOf(event.response, items);
    }
    throw new Error('The stream had no last event.');
  },

  listModels,
};

function incomplete({ incomplete_details: details }: FinalResponse): Error {
  const reason = details?.reason ?? 'incomplete';
  if (reason === 'max_output_tokens') return unusable.tooLong(reason);
  return reason === 'content_filter' ? unusable.withheld(reason) : unusable.brokenOff(reason);
}

/** Some servers leave the output out of the last event, having streamed each item. */
function replyOf(response: FinalResponse, streamed: ResponseOutputItem[]): ModelReply {
  const { output, status, usage } = response;
  if (status === 'incomplete') throw incomplete(response);
  const items = output?.length ? output : streamed;
  const text = items
    .flatMap((item) => (item.type === 'message' ? item.content : []))
    .map((part) => (part.type === 'refusal' ? part.refusal : part.text))
    .join('');
  const calls = items
    .filter((item) => item.type === 'function_call')
    .map((item) => {
      const call = parseCall(item.call_id, item.name, item.arguments);
      if (!isJsonObject(call.args)) item.arguments = JSON.stringify(argumentsToResend(call));
      return call;
    });
  if (calls.length === 0 && text.trim() === '') throw unusable.empty();
  const native = { provider: RESPONSES, content: items as unknown as Json };
  return {
    message: { role: 'model', text, calls, native },
    usage: usage ? { input: usage.input_tokens, output: usage.output_tokens } : undefined,
  };
}
