import { createParser } from 'eventsource-parser';
import { ModelError, type ModelCall, type ModelReply } from '../../core/agent/model.ts';
import { parseJson } from '../../core/base/json/parse.ts';
import type { Json, JsonObject, Problem } from '../../core/base/json/value.ts';
import { unusable } from '../endings.ts';
import { CUT_OFF } from '../transport.ts';
import { GEMINI } from './request.ts';

interface Part {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  functionCall?: { id?: string; name?: string; args?: JsonObject };
}

/** One event of the stream. The SDK's own types lack the newer fields. */
export interface Chunk {
  candidates?: { content?: { parts?: Part[] }; finishReason?: string }[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: {
    promptTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
  };
  error?: Json;
}

const partsOf = (chunk: Chunk): Part[] => chunk.candidates?.[0]?.content?.parts ?? [];

export function textOf(chunk: Chunk): string {
  return partsOf(chunk)
    .map(({ text = '', thought }) => (thought ? '' : text))
    .join('');
}

/** `stream` is the text that the chunks were parsed from. */
export function replyOf(chunks: Chunk[], stream: string): ModelReply {
  checkEnding(chunks);
  const inexact = inexactByEvent(stream);
  const calls = chunks.flatMap((chunk, index) => callsOf(chunk, inexact[index] ?? []));
  const text = chunks.map(textOf).join('');
  if (calls.length === 0 && text.trim() === '') throw unusable.empty();

  // A stream often ends on `{text: ''}`, which says nothing and is refused when sent back.
  const parts = chunks.flatMap(partsOf).filter((part) => part.text !== '' || part.thoughtSignature);
  const counts = chunks.findLast((chunk) => chunk.usageMetadata)?.usageMetadata;
  return {
    message: { role: 'model', text, calls, native: { provider: GEMINI, content: parts as Json } },
    usage: counts && {
      input: counts.promptTokenCount ?? 0,
      output: (counts.candidatesTokenCount ?? 0) + (counts.thoughtsTokenCount ?? 0),
    },
  };
}

function checkEnding(chunks: Chunk[]): void {
  const blockReason = chunks.map((chunk) => chunk.promptFeedback?.blockReason).find(Boolean);
  if (blockReason) throw unusable.blocked(blockReason);
  const reason = chunks.map((chunk) => chunk.candidates?.[0]?.finishReason).findLast(Boolean);
  if (reason === 'STOP') return;
  if (reason === undefined) {
    const began = chunks.some((chunk) => partsOf(chunk).length > 0);
    throw began ? new ModelError('network', CUT_OFF) : unusable.empty();
  }
  if (reason === 'MAX_TOKENS' || reason === 'CONTINUATION') throw unusable.tooLong(reason);
  throw reason.includes('_CALL') ? unusable.malformedCall(reason) : unusable.withheld(reason);
}

function callsOf(chunk: Chunk, inexact: Problem[]): ModelCall[] {
  return partsOf(chunk).flatMap(({ functionCall }, index) => {
    if (!functionCall) return [];
    const { id, name = '', args = {} } = functionCall;
    const base = `/candidates/0/content/parts/${index}/functionCall/args`;
    const problems = inexact
      .filter(({ pointer }) => pointer.startsWith(`${base}/`))
      .map(({ pointer, message }) => ({ pointer: pointer.slice(base.length), message }));
    return [{ id, name, args, ...(problems.length > 0 && { problems }) }];
  });
}

/** The SDK's JSON.parse rounds a long number in silence, so the literals are read again. */
function inexactByEvent(stream: string): Problem[][] {
  const found: Problem[][] = [];
  createParser({ onEvent: ({ data }) => found.push(parseJson(data).inexact) }).feed(stream);
  return found;
}
