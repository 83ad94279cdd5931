import type {
  Message,
  RawContentBlockDeltaEvent,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import { messageOf } from '../../core/base/errors.ts';
import { unusable } from '../endings.ts';

export interface StreamedMessage extends Pick<Message, 'content' | 'stop_reason' | 'usage'> {
  /** The text of each call's arguments, by its block's index. Parsing it would round long numbers. */
  inputs: string[];
}

export async function joinEvents(
  events: AsyncIterable<RawMessageStreamEvent>,
  onText?: (piece: string) => void,
): Promise<StreamedMessage> {
  let message: StreamedMessage | undefined;
  for await (const event of events) {
    if (event.type === 'message_start') message = { ...event.message, inputs: [] };
    if (!message) continue;
    if (event.type === 'content_block_start') message.content.push(event.content_block);
    if (event.type === 'content_block_delta') addDelta(message, event, onText);
    if (event.type === 'content_block_stop' && isMalformed(message.inputs[event.index])) {
      throw unusable.malformedCall('invalid JSON');
    }
    if (event.type === 'message_delta') {
      message.stop_reason = event.delta.stop_reason;
      // These are totals so far, and one that has not changed may be null.
      const counts = Object.entries(event.usage).filter(([, count]) => count !== null);
      Object.assign(message.usage, Object.fromEntries(counts));
    }
    if (event.type === 'message_stop') return message;
  }
  throw new Error('The stream had no last event.');
}

function addDelta(
  { content, inputs }: StreamedMessage,
  { index, delta }: RawContentBlockDeltaEvent,
  onText?: (piece: string) => void,
): void {
  const block = content[index];
  if (delta.type === 'input_json_delta') inputs[index] = (inputs[index] ?? '') + delta.partial_json;
  if (delta.type === 'text_delta' && block?.type === 'text') {
    block.text = (block.text || '') + delta.text;
    onText?.(delta.text);
  }
  if (block?.type !== 'thinking') return;
  if (delta.type === 'thinking_delta') block.thinking += delta.thinking;
  if (delta.type === 'signature_delta') block.signature = delta.signature;
}

/** JSON that only ends too soon is not malformed: the reply's ending or the model deals with it. */
function isMalformed(json = ''): boolean {
  try {
    JSON.parse(json);
    return false;
  } catch (error) {
    return !new RegExp(`end of JSON input|position ${json.length}\\b`).test(messageOf(error));
  }
}
