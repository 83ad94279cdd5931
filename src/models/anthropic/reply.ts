import type { Message } from '@anthropic-ai/sdk/resources/messages';
import type { ModelCall, ModelReply } from '../../core/agent/model.ts';
import type { OfferedTool } from '../../core/agent/offer.ts';
import type { Json } from '../../core/base/json/value.ts';
import { aliasedSchema } from '../../core/tools/schema/portable.ts';
import { argumentsToResend, parseCall } from '../calls.ts';
import { unusable } from '../endings.ts';
import { ANTHROPIC } from './request.ts';
import type { StreamedMessage } from './stream.ts';

export function replyOf(
  { content, inputs, stop_reason: reason, usage }: StreamedMessage,
  tools: readonly OfferedTool[],
): ModelReply {
  checkEnding(reason);
  const calls: ModelCall[] = [];
  const blocks = content.map((block, index) => {
    if (block.type !== 'tool_use') return block;
    const call = parseCall(block.id, block.name, inputs[index] || JSON.stringify(block.input));
    const tool = tools.find(({ name }) => name === call.name)?.tool;
    calls.push(tool ? { ...call, args: aliasedSchema(tool).restore(call.args) } : call);
    return { ...block, input: argumentsToResend(call) };
  });
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  if (calls.length === 0 && text.trim() === '') throw unusable.empty();

  const native = { provider: ANTHROPIC, content: blocks as unknown as Json };
  const cached = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  return {
    message: { role: 'model', text, calls, native },
    usage: { input: usage.input_tokens + cached, output: usage.output_tokens },
  };
}

function checkEnding(reason: Message['stop_reason']): void {
  switch (reason) {
    case 'max_tokens':
    case 'model_context_window_exceeded':
      throw unusable.tooLong(reason);
    case 'refusal':
      throw unusable.withheld(reason);
    case 'schema_enforcement_failed':
      throw unusable.malformedCall(reason);
    case 'pause_turn':
      throw unusable.brokenOff(reason);
    default:
  }
}
