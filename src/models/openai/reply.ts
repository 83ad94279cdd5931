import { ModelError, type ModelCall, type ModelReply } from '../../core/agent/model.ts';
import { messageOf } from '../../core/errors.ts';
import { parseJson } from '../../core/json/parse.ts';
import { nestsDeeperThan, type Json, type JsonObject } from '../../core/json/value.ts';
import { unusable } from '../endings.ts';
import { CUT_OFF } from '../transport.ts';
import { OPENAI } from './request.ts';

/** Far deeper arguments could not be written out again, which would end the conversation. */
const MAX_DEPTH = 100;

interface CallFragment {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | null };
  /** Where Gemini's OpenAI-compatible API carries its thought signature. */
  extra_content?: Json;
}

export interface Chunk {
  choices?: {
    delta?: {
      content?: string | null;
      refusal?: string | null;
      tool_calls?: CallFragment[] | null;
    };
    finish_reason?: string | null;
  }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
  error?: Json;
}

interface WholeCall {
  id?: string;
  name: string;
  argumentsText: string;
  extras: JsonObject;
}

export function textOf({ choices }: Chunk): string {
  return choices?.[0]?.delta?.content || choices?.[0]?.delta?.refusal || '';
}

/** `done`: the stream had its `[DONE]`, which some servers send without a finish reason. */
export function replyOf(chunks: Chunk[], done: boolean): ModelReply {
  const reason = chunks.map((chunk) => chunk.choices?.[0]?.finish_reason).findLast(Boolean);
  if (!reason && !done) throw new ModelError('network', CUT_OFF);
  if (reason === 'length') throw unusable.tooLong(reason);
  if (reason === 'content_filter') throw unusable.withheld(reason);

  const text = chunks.map(textOf).join('');
  const whole = joinFragments(
    chunks.flatMap((chunk) => chunk.choices?.[0]?.delta?.tool_calls ?? []),
  );
  if (whole.length === 0 && text.trim() === '') throw unusable.empty();
  const native = { provider: OPENAI, content: whole.map(({ extras }) => extras) };
  const counts = chunks.findLast((chunk) => chunk.usage)?.usage;
  return {
    message: { role: 'model', text, calls: whole.map(parseCall), native },
    usage: counts
      ? { input: counts.prompt_tokens ?? 0, output: counts.completion_tokens ?? 0 }
      : undefined,
  };
}

function joinFragments(fragments: CallFragment[]): WholeCall[] {
  const calls: WholeCall[] = [];
  const open = new Map<number, WholeCall>();
  for (const { index = 0, id, function: piece, extra_content } of fragments) {
    let call = open.get(index);
    // Some servers give every call the index 0, and tell them apart by id alone.
    if (!call || (id && call.id && id !== call.id)) {
      call = { name: '', argumentsText: '', extras: {} };
      calls.push(call);
      open.set(index, call);
    }
    call.id ??= id || undefined;
    call.name ||= piece?.name ?? '';
    call.argumentsText += piece?.arguments ?? '';
    if (extra_content) call.extras = { extra_content };
  }
  return calls;
}

function parseCall({ id, name, argumentsText }: WholeCall): ModelCall {
  try {
    const { value, inexact } = parseJson(argumentsText.trim() || '{}');
    if (nestsDeeperThan(value, MAX_DEPTH)) throw new Error(`Nested over ${MAX_DEPTH} levels deep`);
    return { id, name, args: value, ...(inexact.length > 0 && { problems: inexact }) };
  } catch (error) {
    return {
      id,
      name,
      args: argumentsText,
      problems: [{ pointer: '', message: messageOf(error) }],
    };
  }
}
