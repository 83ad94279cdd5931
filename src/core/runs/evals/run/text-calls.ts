import { tryParseJson } from '../../../base/json/try-parse.ts';
import { isJsonObject, type Json } from '../../../base/json/value.ts';

/** How models mark a call in their raw output. A server that fails to parse it passes it on as text. */
const MARKERS = [
  /<(tool_calls?|function_calls?|tool_use)>\s*([{[<]|[\w.-]+\s*[({<])/,
  /<function=[\w.-]+>|<invoke name="/,
  /\[TOOL_CALLS\]\s*[[{\w]/,
  /<[|｜](python_tag|tool[_▁]calls?([_▁]begin)?)[|｜]?>/,
  /```tool_(code|call)\b/,
];

/** Whether a reply holds a tool call as plain text, which nothing runs. */
export function hasTextCall(text: string, toolNames: readonly string[]): boolean {
  if (MARKERS.some((marker) => marker.test(text))) return true;
  const isCall = (value: Json | undefined): boolean =>
    isJsonObject(value) &&
    toolNames.includes(value.name as string) &&
    !Object.hasOwn(value, 'description') &&
    (value.arguments ?? value.parameters) !== undefined;
  const whole = tryParseJson(text.trim().replace(/^```(json)?|```$/g, ''));
  return Array.isArray(whole) ? whole.some(isCall) : isCall(whole);
}
