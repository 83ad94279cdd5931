import { tryParseJson } from '../base/json/try-parse.ts';
import { nestsDeeperThan } from '../base/json/value.ts';
import { Outline, type Span } from './result/outline.ts';
import { barePlace, type FilePlace } from '../tools/source-place.ts';
import type { CallEnd, CallRecord, CallStart } from './record.ts';

/** What nests deeper is printed on one line, since indenting it takes quadratic space. */
const INDENT_DEPTH = 64;

export interface PublicRecord
  extends
    Pick<CallStart, 'tool' | 'origin' | 'frame' | 'args' | 'dryRun' | 'rehearsed'>,
    Pick<CallEnd, 'outcome' | 'sent' | 'unsubmitted' | 'error' | 'agentError' | 'note'>,
    Pick<CallEnd, 'trace' | 'findings'> {
  /** Where `error` was thrown in the app's own source. */
  location?: FilePlace;
  durationMs: number;
  result?: unknown;
}

/** JSON text that `formatJson` prints as it is. */
class Verbatim {
  readonly json: string;

  constructor(json: string) {
    this.json = json;
  }
}

/** A call in the CLI's public JSON. Print it with `formatJson`, which keeps a result's digits. */
export function toPublicRecord(record: CallRecord): PublicRecord {
  const { tool, origin, frame, args, dryRun, rehearsed, outcome, sent, unsubmitted } = record;
  const { error, agentError, note, trace, findings, location, durationMs } = record;
  const result = record.result === undefined ? undefined : parseResult(record.result);
  const call = { tool, origin, frame, args, dryRun, rehearsed };
  return {
    ...call,
    outcome,
    sent,
    unsubmitted,
    result,
    error,
    location: location && barePlace(location),
    agentError,
    note,
    trace,
    findings,
    durationMs,
  };
}

export function formatJson(value: unknown): string {
  // Node 20 has no JSON.rawJSON. A page cannot guess this stand-in, so it cannot forge it.
  const standIn = crypto.randomUUID();
  const held: string[] = [];
  const hold = (_key: string, each: unknown): unknown =>
    each instanceof Verbatim && held.push(each.json) ? standIn : each;
  const json = JSON.stringify(value, hold, 2) ?? 'null';
  let next = 0;
  return json.replaceAll(`"${standIn}"`, () => held[next++]!);
}

function parseResult(text: string): unknown {
  const value = tryParseJson(text);
  if (value === undefined) return text;
  if (!nestsDeeperThan(value, INDENT_DEPTH) && JSON.stringify(value) === text) return value;
  const outline = Outline.of(text);
  return outline ? exactValue(outline, outline.root, 0) : exactScalar(text.trim());
}

function exactValue(outline: Outline, span: Span, depth: number): unknown {
  if (!outline.isContainer(span)) return exactScalar(outline.slice(span));
  if (depth === INDENT_DEPTH) return new Verbatim(outline.slice(span));
  const members = Array.from({ length: outline.size(span) }, (_, at) => outline.member(span, at));
  const values = members.map(({ value }) => exactValue(outline, value, depth + 1));
  if (outline.text[span.start] === '[') return values;
  return Object.fromEntries(
    members.map(({ name }, at) => [JSON.parse(outline.slice(name!)), values[at]]),
  );
}

function exactScalar(json: string): unknown {
  const value: unknown = JSON.parse(json);
  return typeof value === 'number' && String(value) !== json ? new Verbatim(json) : value;
}
