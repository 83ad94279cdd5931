// The SDK's parsing rounds a long integer and drops a `__proto__` key, both in silence, and deep
// nesting overflows its stack. So the text of such a call rides along in its `_meta`, and the
// arguments are read from that.
import type { CallToolRequest } from '@modelcontextprotocol/server';
import { parseJson, type ParsedJson } from '../../../core/base/json/parse.ts';
import { tryParseJson } from '../../../core/base/json/try-parse.ts';
import {
  isJsonObject,
  nestsDeeperThan,
  ownValue,
  type Json,
} from '../../../core/base/json/value.ts';
import { Outline } from '../../../core/calls/result/outline.ts';

const TEXT = 'toolscope/request-text';
const MAY_CHANGE = /\d{16}|\d[eE][+-]?\d|__proto__/;
const DEPTH = 500;
const TOO_DEEP = `The message is nested past the limit of ${DEPTH} levels.`;

/** A client's message, or its batch of them, ready for the SDK. `undefined` if it is not JSON. */
export function readMessage(text: string): Json | undefined {
  const value = tryParseJson(text);
  if (!Array.isArray(value)) return value === undefined ? undefined : prepare(value, text);
  const batch = Outline.of(text)!;
  return value.map((message, at) =>
    prepare(message, batch.slice(batch.member(batch.root, at).value)),
  );
}

function prepare(message: Json, text: string): Json {
  if (!isJsonObject(message)) return null;
  const { method, params } = message;
  const isCall = method === 'tools/call' && isJsonObject(params);
  if (isCall && (MAY_CHANGE.test(text) || nestsDeeperThan(message, DEPTH))) {
    delete params.arguments;
    params._meta = { ...(isJsonObject(params._meta) && params._meta), [TEXT]: text };
  }
  // Without the part that is too deep, the SDK still answers it.
  const kept = Object.entries(message).filter(([, part]) => !nestsDeeperThan(part, DEPTH));
  return Object.fromEntries(kept);
}

export function argumentsOf({ params }: CallToolRequest): ParsedJson {
  const text = params._meta?.[TEXT];
  if (typeof text !== 'string') return { value: (params.arguments ?? {}) as Json, inexact: [] };
  if (nestsDeeperThan(tryParseJson(text) ?? null, DEPTH)) {
    return { value: {}, inexact: [{ pointer: '', message: TOO_DEEP }] };
  }
  return memberOf(memberOf(parseJson(text), 'params'), 'arguments');
}

/** One member of a parsed object, with the problems inside it. A missing one is an empty object. */
export function memberOf({ value, inexact }: ParsedJson, key: string): ParsedJson {
  return {
    value: ownValue(value, key) ?? {},
    inexact: inexact
      .filter(({ pointer }) => pointer.startsWith(`/${key}/`))
      .map(({ pointer, message }) => ({ pointer: pointer.slice(key.length + 1), message })),
  };
}
