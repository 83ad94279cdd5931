import type { Message, ModelMessage, Usage } from '../core/agent/model.ts';
import type { OfferedTool } from '../core/agent/offer.ts';
import { isJsonObject, ownValue } from '../core/base/json/value.ts';
import { objectSchema } from '../core/tools/schema/portable.ts';
import { count } from '../core/base/text.ts';
import type { Prompt } from './protocol.ts';

/** Tokenizers differ, so a smaller shortfall proves nothing. */
const MARGIN_TOKENS = 100;

interface Measure {
  /** The fewest tokens that the request can have, and its tools' share of them. */
  least: number;
  tools: number;
  /** The server's count. */
  counted: number;
}

/** Notices from a server's token count that it dropped part of a request, as Ollama does. */
export class ContextWatch {
  /** By the reply that each request got, so that conversations can share a model. */
  readonly #measures = new WeakMap<ModelMessage, Measure>();

  /** Returns a warning, if the request was cut. */
  check(prompt: Prompt, reply: ModelMessage, usage: Usage | undefined): string | undefined {
    if (!usage?.input) return undefined;
    const tools = leastTokens(prompt.tools.flatMap(toolTexts));
    const least = tools + leastTokens([prompt.system, ...prompt.history.flatMap(messageTexts)]);
    const now = { least, tools, counted: usage.input };
    this.#measures.set(reply, now);

    const expected = Math.max(least, this.#expectedAfterResults(prompt.history, now));
    if (now.counted + MARGIN_TOKENS >= expected) return undefined;
    return `The server seems to have cut the request: it counted ${count(now.counted, 'token')}, and about ${count(expected, 'token')} or more were sent. The model may have missed tools, results or your prompt. Raise the server's context length (OLLAMA_CONTEXT_LENGTH for Ollama), or offer fewer tools.`;
  }

  /** A request that only adds a turn and its results must count more than the one before it. */
  #expectedAfterResults(history: readonly Message[], now: Measure): number {
    const turn = history.at(-2);
    const isAfterResults = turn?.role === 'model' && history.at(-1)!.role === 'tool';
    const before = isAfterResults ? this.#measures.get(turn) : undefined;
    return before?.tools === now.tools ? before.counted + now.least - before.least : 0;
  }
}

/** Every tokenizer needs about one token for a word or for three digits, and more for punctuation. */
function leastTokens(texts: string[]): number {
  return texts.reduce((sum, text) => sum + (text.match(/\p{L}{1,12}|\d{1,3}/gu)?.length ?? 0), 0);
}

/** Servers drop schema keywords that they do not know, so only what all of them keep is counted. */
function toolTexts({ name, tool }: OfferedTool): string[] {
  const { properties } = objectSchema(tool);
  const parameters = Object.entries(isJsonObject(properties) ? properties : {});
  return [
    name,
    tool.description,
    ...parameters.flatMap(([key, schema]) => [key, ownValue(schema, 'description')]),
  ].filter((text) => typeof text === 'string');
}

function messageTexts(message: Message): string[] {
  if (message.role === 'user') return [message.text];
  if (message.role === 'tool') return [JSON.stringify(message.responses)];
  const args = message.calls.map((call) => call.args).filter(isJsonObject);
  return [message.text, JSON.stringify(args)];
}
