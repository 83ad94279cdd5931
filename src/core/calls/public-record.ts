import { parse, stringify } from 'lossless-json';
import { parseJson } from '../json/parse.ts';
import { tryParseJson } from '../json/try-parse.ts';
import type { CallRecord } from './record.ts';

export interface PublicRecord extends Pick<
  CallRecord,
  'tool' | 'origin' | 'args' | 'outcome' | 'error' | 'agentError' | 'note' | 'durationMs'
> {
  result?: unknown;
}

/** A call in the CLI's public JSON. Print it with `formatJson`, which keeps a result's digits. */
export function toPublicRecord(record: CallRecord): PublicRecord {
  const { tool, origin, args, outcome, error, agentError, note, durationMs } = record;
  const result = record.result === undefined ? undefined : parseResult(record.result);
  return { tool, origin, args, outcome, result, error, agentError, note, durationMs };
}

export function formatJson(value: unknown): string {
  return stringify(value, undefined, 2) ?? 'null';
}

function parseResult(text: string): unknown {
  const value = tryParseJson(text);
  if (value === undefined) return text;
  return parseJson(text).inexact.length > 0 ? parse(text) : value;
}
