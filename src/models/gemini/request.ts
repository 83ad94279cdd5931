import type { Message, ModelCall, ModelMessage } from '../../core/agent/model.ts';
import { safeName } from '../../core/agent/offer.ts';
import type { Json, JsonObject } from '../../core/base/json/value.ts';
import { objectSchema } from '../../core/tools/schema/portable.ts';
import { argumentsToResend } from '../calls.ts';
import type { Prompt } from '../protocol.ts';

export const GEMINI = 'gemini';

/** Google's documented stand-in, for calls that Gemini did not write itself. */
const FOREIGN_SIGNATURE = 'skip_thought_signature_validator';

export function requestBody(model: string, { system, history, tools }: Prompt): JsonObject {
  const functionDeclarations = tools.map(({ name, tool }) => ({
    name,
    description: tool.description,
    parametersJsonSchema: objectSchema(tool),
  }));
  return {
    systemInstruction: { role: 'system', parts: [{ text: system }] },
    contents: history.map((message, index) => contentOf(message, history[index - 1], model)),
    ...(tools.length > 0 && { tools: [{ functionDeclarations }] }),
    store: false,
  };
}

function contentOf(message: Message, before: Message | undefined, model: string): JsonObject {
  if (message.role === 'user') return { role: 'user', parts: [{ text: message.text }] };
  if (message.role === 'model') return { role: 'model', parts: modelParts(message) };
  const turn = before as ModelMessage;
  const images = turn.calls.map((_, index) =>
    (message.images?.[index] ?? []).map((image) => ({ inlineData: { ...image } })),
  );
  // From Gemini 3 an image belongs inside its response. Earlier models refuse it there.
  const isInside = !/gemini-[12]\./.test(model);
  const parts = turn.calls.map((call, index) => ({
    functionResponse: {
      ...identify(call, turn),
      response: withoutRefs(message.responses[index]!),
      ...(isInside && images[index]!.length > 0 && { parts: images[index]! }),
    },
  }));
  return { role: 'user', parts: isInside ? parts : [...parts, ...images.flat()] };
}

function modelParts(turn: ModelMessage): Json {
  if (turn.native?.provider === GEMINI) return turn.native.content;
  const calls = turn.calls.map((call, index) => ({
    functionCall: { ...identify(call, turn), args: argumentsToResend(call) },
    ...(index === 0 && { thoughtSignature: FOREIGN_SIGNATURE }),
  }));
  return turn.text || calls.length === 0 ? [{ text: turn.text }, ...calls] : calls;
}

function identify({ id, name }: ModelCall, turn: ModelMessage): JsonObject {
  if (turn.native?.provider !== GEMINI) return { name: safeName(name) };
  return id === undefined ? { name } : { id, name };
}

/** Gemini reads a `$ref` key in a response as a reference to a part, so such a value goes as text. */
function withoutRefs(response: JsonObject): JsonObject {
  if (Object.hasOwn(response, '$ref')) return { output: JSON.stringify(response) };
  const entries = Object.entries(response).map(([key, value]) => {
    const text = JSON.stringify(value);
    return [key, typeof value === 'object' && text.includes('"$ref":') ? text : value];
  });
  return Object.fromEntries(entries) as JsonObject;
}
