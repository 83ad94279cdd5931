import type { ModelCall } from '../core/agent/model.ts';
import { messageOf } from '../core/base/errors.ts';
import { parseJson } from '../core/base/json/parse.ts';
import { isJsonObject, nestsDeeperThan, type JsonObject } from '../core/base/json/value.ts';

/** Far deeper arguments could not be written out again, which would end the conversation. */
const MAX_DEPTH = 100;

/** Reads a call whose arguments came as text. Broken JSON becomes a problem for the model to fix. */
export function parseCall(id: string | undefined, name: string, text: string): ModelCall {
  try {
    const { value, inexact } = parseJson(text.trim() || '{}');
    if (nestsDeeperThan(value, MAX_DEPTH)) throw new Error(`Nested over ${MAX_DEPTH} levels deep`);
    return { id, name, args: value, ...(inexact.length > 0 && { problems: inexact }) };
  } catch (error) {
    return { id, name, args: text, problems: [{ pointer: '', message: messageOf(error) }] };
  }
}

/** Servers parse the arguments in the history, and refuse the whole request if one is no object. */
export function argumentsToResend({ args }: ModelCall): JsonObject {
  return isJsonObject(args) ? args : {};
}
