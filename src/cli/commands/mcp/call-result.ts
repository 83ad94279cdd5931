import { isSpecType, type CallToolResult, type TextContent } from '@modelcontextprotocol/server';
import {
  dialogNotes,
  heldWriteOf,
  MAY_HAVE_ACTED,
  UNTRUSTED,
} from '../../../core/agent/response.ts';
import { errorText } from '../../../core/calls/error-text.ts';
import { mayHaveActed, type CallEnd } from '../../../core/calls/record.ts';
import { parseJson } from '../../../core/base/json/parse.ts';
import { tryParseJson } from '../../../core/base/json/try-parse.ts';
import { isJsonObject } from '../../../core/base/json/value.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { clip, count } from '../../../core/base/text.ts';
import { hasUntrustedContent, UNTRUSTED_META } from './describe-tool.ts';

/** The official client drops a connection that sends it a message of more than 10 MB. */
export const MESSAGE_BYTES = 8 * 1024 * 1024;
const RESULT_KEYS = ['content', 'structuredContent', 'isError'];
/** Fits a message even if each character takes a six-byte escape. */
const KEPT_CHARACTERS = 1_000_000;

/** The end of a call as an MCP result. Notes follow what the tool itself gave. */
export function toCallResult(end: CallEnd, tool?: Tool, maxChars = Infinity): CallToolResult {
  const { outcome, result, error } = end;
  const text = result ?? (error ? errorText(error, { stacks: false }) : 'null');
  const own = mcpShaped(text) ?? { content: [textBlock(text)] };
  const fitsMessage = Buffer.byteLength(JSON.stringify(own)) <= MESSAGE_BYTES;
  const fitting = shortened(own, maxChars, fitsMessage) ?? (fitsMessage ? own : cut(text));
  const held = heldWriteOf(end);
  const isUntrusted = tool !== undefined && hasUntrustedContent(tool) && end.sent;
  const remarks = [
    ...(isUntrusted ? [UNTRUSTED] : []),
    ...(held ? [held.message] : []),
    ...(result !== undefined && error?.name === 'HttpError' ? [error.message] : []),
    ...(outcome === 'gone' || !end.note ? [] : [end.note]),
    ...dialogNotes(end),
    ...(mayHaveActed(end) ? [MAY_HAVE_ACTED] : []),
  ];
  return {
    ...fitting,
    content: [...fitting.content, ...remarks.map(textBlock)],
    isError: outcome !== 'ok',
    ...(isUntrusted && { _meta: UNTRUSTED_META }),
  };
}

/** Many tools answer in MCP's own shape. What that shape would change or lose travels as text. */
function mcpShaped(text: string): CallToolResult | undefined {
  const value = tryParseJson(text);
  if (!isJsonObject(value) || !Array.isArray(value.content)) return undefined;
  const isShaped =
    Object.keys(value).every((key) => RESULT_KEYS.includes(key)) &&
    (value.structuredContent === undefined || isJsonObject(value.structuredContent)) &&
    isSpecType.CallToolResult(value);
  return isShaped && parseJson(text).inexact.length === 0 ? (value as CallToolResult) : undefined;
}

/** Keeps the start of a long result's text, and its images if they fit. */
function shortened(
  own: CallToolResult,
  maxChars: number,
  keepsImages: boolean,
): CallToolResult | undefined {
  if (maxChars === Infinity) return undefined;
  const { content, structuredContent } = own;
  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []));
  const text = [...texts, ...(structuredContent ? [JSON.stringify(structuredContent)] : [])].join(
    '\n',
  );
  if (text.length <= maxChars && keepsImages) return undefined;
  const note = `The result was cut to at most ${count(maxChars, 'character')} of text. It has ${text.length.toLocaleString('en-US')}.`;
  const others = keepsImages ? content.filter(({ type }) => type !== 'text') : [];
  return { content: [textBlock(clip(text, maxChars)), ...others, textBlock(note)] };
}

function cut(text: string): CallToolResult {
  const note = `The result is past the limit of 8 MB for MCP. These are the first ${count(KEPT_CHARACTERS, 'character')} of ${text.length.toLocaleString('en-US')}.`;
  return { content: [textBlock(text.slice(0, KEPT_CHARACTERS)), textBlock(note)] };
}

export function textBlock(text: string): TextContent {
  return { type: 'text', text };
}
