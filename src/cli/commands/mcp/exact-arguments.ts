// The SDK's parsing rounds a long integer and drops a `__proto__` key, both in silence. So the text
// of a call rides along in its `_meta`, and the arguments are read from that.
import type { CallToolRequest } from '@modelcontextprotocol/server';
import { parseJson, type ParsedJson } from '../../../core/json/parse.ts';
import { tryParseJson } from '../../../core/json/try-parse.ts';
import { isJsonObject, ownValue, type Json } from '../../../core/json/value.ts';

const TEXT = 'toolscope/request-text';
const ARGUMENTS = '/params/arguments';
const MAY_CHANGE = /\d{16}|\d[eE][+-]?\d|__proto__/;

/** A message from the client, ready for the SDK. */
export function withOwnText(text: string): string {
  const message = MAY_CHANGE.test(text) ? tryParseJson(text) : undefined;
  const params = ownValue(message, 'params');
  if (ownValue(message, 'method') !== 'tools/call' || !isJsonObject(params)) return text;
  params._meta = { ...(isJsonObject(params._meta) && params._meta), [TEXT]: text };
  return JSON.stringify(message);
}

export function argumentsOf({ params }: CallToolRequest): ParsedJson {
  const text = params._meta?.[TEXT];
  if (typeof text !== 'string') return { value: (params.arguments ?? {}) as Json, inexact: [] };
  const { value, inexact } = parseJson(text);
  return {
    value: ownValue(ownValue(value, 'params'), 'arguments') ?? {},
    inexact: inexact
      .filter(({ pointer }) => pointer.startsWith(`${ARGUMENTS}/`))
      .map(({ pointer, message }) => ({ pointer: pointer.slice(ARGUMENTS.length), message })),
  };
}
