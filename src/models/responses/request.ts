import type {
  ResponseCreateParamsStreaming,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import type { Message, ModelMessage, ToolMessage } from '../../core/agent/model.ts';
import { safeName } from '../../core/agent/offer.ts';
import { portableSchema } from '../../core/tools/schema/portable.ts';
import { argumentsToResend } from '../calls.ts';
import { callId, dataUrl, nativeOf } from '../history.ts';
import type { Prompt } from '../protocol.ts';

export const RESPONSES = 'openai-responses';

export const FALLBACKS = {
  /** A model that does not reason may refuse the option, and another key cannot read the items. */
  noReasoning: /encrypted[ _]content|\brs_\w+/i,
};

export function requestBody(
  model: string,
  { system, history, tools }: Prompt,
  fallbacks: ReadonlySet<string>,
): ResponseCreateParamsStreaming {
  const hasReasoning = !fallbacks.has('noReasoning');
  const itemsOf = (message: Message, at: number): ResponseInputItem[] => {
    if (message.role === 'user') return [{ role: 'user', content: message.text }];
    if (message.role === 'tool') return outputs(message, history[at - 1] as ModelMessage, at - 1);
    return (hasReasoning && nativeOf(message, RESPONSES)) || plainTurn(message, at);
  };
  const functions = tools.map(({ name, tool }) => ({
    type: 'function' as const,
    name,
    description: tool.description,
    parameters: portableSchema(tool),
    // The default would make every optional parameter required.
    strict: false,
  }));
  return {
    model,
    stream: true,
    store: false,
    // Since nothing is stored, reasoning can come back only in this form.
    ...(hasReasoning && { include: ['reasoning.encrypted_content'] }),
    instructions: system,
    input: history.flatMap(itemsOf),
    ...(tools.length > 0 && { tools: functions }),
  };
}

function plainTurn(turn: ModelMessage, at: number): ResponseInputItem[] {
  const calls = turn.calls.map((call, index) => ({
    type: 'function_call' as const,
    call_id: callId(turn, RESPONSES, at, index),
    name: safeName(call.name),
    arguments: JSON.stringify(argumentsToResend(call)),
  }));
  return turn.text ? [{ type: 'message', role: 'assistant', content: turn.text }, ...calls] : calls;
}

function outputs(message: ToolMessage, turn: ModelMessage, at: number): ResponseInputItem[] {
  return message.responses.map((response, index) => {
    const text = JSON.stringify(response);
    const images = (message.images?.[index] ?? []).map((image) => ({
      type: 'input_image' as const,
      image_url: dataUrl(image),
    }));
    return {
      type: 'function_call_output',
      call_id: callId(turn, RESPONSES, at, index),
      output: images.length > 0 ? [{ type: 'input_text', text }, ...images] : text,
    };
  });
}
