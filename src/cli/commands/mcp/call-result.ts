import { isSpecType, type CallToolResult, type TextContent } from '@modelcontextprotocol/server';
import type { CallEnd } from '../../../core/calls/record.ts';
import { tryParseJson } from '../../../core/json/try-parse.ts';
import { isJsonObject } from '../../../core/json/value.ts';
import { count } from '../../../core/wording.ts';
import { MESSAGE_BYTES } from './message-limit.ts';

/** Fits a message even if each character takes a six-byte escape. */
const KEPT_CHARACTERS = 1_000_000;

/** The end of a call as an MCP result. Notes follow what the tool itself gave. */
export function toCallResult(end: CallEnd, notes: string[] = []): CallToolResult {
  const { outcome, result, error } = end;
  const text = result ?? (error ? `${error.name}: ${error.message}` : 'null');
  const own = mcpShaped(text) ?? { content: [textBlock(text)] };
  const fitting = Buffer.byteLength(JSON.stringify(own)) <= MESSAGE_BYTES ? own : cut(text);
  const remarks = [...(outcome === 'gone' || !end.note ? [] : [end.note]), ...notes];
  return {
    ...fitting,
    content: [...fitting.content, ...remarks.map(textBlock)],
    isError: outcome !== 'ok',
  };
}

/** Many tools answer in MCP's own shape. Anything else, or more than that, travels as text. */
function mcpShaped(text: string): CallToolResult | undefined {
  const value = tryParseJson(text);
  if (!isJsonObject(value)) return undefined;
  const { content, structuredContent, isError: _, ...more } = value;
  const shaped = { content, ...(isJsonObject(structuredContent) && { structuredContent }) };
  const isWhole =
    Array.isArray(content) &&
    Object.keys(more).length === 0 &&
    (structuredContent === undefined || 'structuredContent' in shaped);
  return isWhole && isSpecType.CallToolResult(shaped) ? (shaped as CallToolResult) : undefined;
}

function cut(text: string): CallToolResult {
  const note = `The result is past the limit of 8 MB for MCP. These are the first ${count(KEPT_CHARACTERS, 'character')} of ${text.length.toLocaleString('en-US')}.`;
  return { content: [textBlock(text.slice(0, KEPT_CHARACTERS)), textBlock(note)] };
}

function textBlock(text: string): TextContent {
  return { type: 'text', text };
}
