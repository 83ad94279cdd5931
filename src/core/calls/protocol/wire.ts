import { LIMITS } from '../../base/limits.ts';

/** Raise it with any change to messages.ts: a page keeps its old probe until it reloads. */
export const PROTOCOL = 7;

/** A port carries 64 MiB at most. Far smaller pieces let the processes on the way work at once. */
export const CHUNK_SIZE = 1024 * 1024;

/** JSON takes up to six characters to write one. */
const MESSAGE_SIZE = 6 * (LIMITS.resultSize + LIMITS.descriptorSize);

const [MORE, LAST] = ['+', '='];

// Taken early: in a page, scripts may replace it.
const { parse } = JSON;

type Stringify = (value: unknown) => string;

interface Message {
  execution?: { kind: string; text?: string };
}

/** A line of JSON. A result follows it as it is, because escaping megabytes takes long. */
function encode(message: Message, stringify: Stringify): string {
  const result = message.execution?.text;
  if (result === undefined) return stringify(message);
  const execution = { ...message.execution, text: undefined };
  return `${stringify({ ...message, execution })}\n${result}`;
}

function decode(text: string): unknown {
  const end = text.indexOf('\n');
  if (end < 0) return parse(text);
  const message = parse(text.slice(0, end)) as Message;
  return { ...message, execution: { ...message.execution, text: text.slice(end + 1) } };
}

/** A message as the pieces of text in which it travels. */
export function toChunks(message: object, stringify: Stringify = JSON.stringify): string[] {
  const text = encode(message, stringify);
  const chunks: string[] = [];
  for (let start = 0; start < text.length; start += CHUNK_SIZE - 1) {
    const end = start + CHUNK_SIZE - 1;
    chunks[chunks.length] = (end < text.length ? MORE : LAST) + text.slice(start, end);
  }
  return chunks;
}

/** Takes chunks, and hands on each whole message. What is too long or no JSON is dropped. */
export function fromChunks(onMessage: (message: unknown) => void): (chunk: unknown) => void {
  let text = '';
  return (chunk) => {
    if (typeof chunk !== 'string') return;
    text = text.length + chunk.length > MESSAGE_SIZE ? '' : text + chunk.slice(1);
    if (chunk[0] === MORE) return;
    let message: unknown;
    try {
      message = decode(text);
    } catch {
      return;
    } finally {
      text = '';
    }
    onMessage(message);
  };
}
