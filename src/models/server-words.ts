import { tryParseJson } from '../core/base/json/try-parse.ts';
import { ownValue, type Json } from '../core/base/json/value.ts';
import { clip } from '../core/base/text.ts';

const QUOTED_LENGTH = 500;
const READ_LENGTH = 100_000;
const MAX_DEPTH = 8;

/** Where servers put their reason: OpenAI's shape, then those of FastAPI, gateways and OpenRouter. */
const REASON_FIELDS = ['error', 'errors', 'message', 'msg', 'detail', 'error_description'];

/** A server's own reason for an error, on one line, whatever the shape of its body. It may be empty. */
export function serverWords(body: string): string {
  const words = new Set(wordsIn(body.slice(0, READ_LENGTH), 0));
  return clip([...words].join(': ').replace(/\s+/g, ' ').trim(), QUOTED_LENGTH);
}

function wordsIn(value: Json | undefined, depth: number): string[] {
  if (value === undefined || value === null || depth > MAX_DEPTH) return [];
  if (typeof value === 'string') {
    // A gateway passes on its upstream's body as a string.
    const inner = tryParseJson(value);
    return inner === undefined ? [withoutMarkup(value)].filter(Boolean) : wordsIn(inner, depth + 1);
  }
  const parts = Array.isArray(value)
    ? value
    : [...REASON_FIELDS.map((key) => ownValue(value, key)), upstreamReason(value)];
  return parts.flatMap((part) => wordsIn(part, depth + 1));
}

function upstreamReason(error: Json): Json | undefined {
  return ownValue(ownValue(error, 'metadata'), 'raw');
}

/** A proxy's error page has its reason in its title. */
function withoutMarkup(text: string): string {
  if (!/^\s*</.test(text)) return text.trim();
  return (/<title>([^<]*)/i.exec(text)?.[1] ?? text.replace(/<[^<>]*>/g, ' ')).trim();
}
