import * as v from 'valibot';
import { CALLERS, OUTCOMES } from '../record.ts';
import { InputError, messageOf } from '../../base/errors.ts';
import { decodeFile } from '../../base/json/file.ts';
import { parseJson } from '../../base/json/parse.ts';
import { tryParseJson } from '../../base/json/try-parse.ts';
import {
  describeProblem,
  isJsonObject,
  nestsDeeperThan,
  type Json,
  type JsonObject,
} from '../../base/json/value.ts';
import type { Masked } from '../../secrets/masked.ts';
import type { Masker } from '../../secrets/masker.ts';
import { EFFECTS } from '../../tools/effect.ts';
import type { ThrownError } from '../../tools/host.ts';
import { TOOL_SOURCES } from '../../tools/tool.ts';
import { CALL_FINDING, LOCATION, TRACE } from '../trace/schema.ts';
import { LOG_VERSION, toEntry, type LogEntry } from './entry.ts';
import { sendingOfVersion1 } from './version-1.ts';

/** A file with this many bad lines is something else, and reading on would be slow. */
const MAX_BAD_LINES = 1000;
/** A little more than the arguments of a logged call can have. */
const MAX_DEPTH = 1100;
const LATEST_DATE = 8.64e15;

const text = v.string();
const name = v.pipe(text, v.nonEmpty(), v.maxLength(1000));
const flag = v.optional(v.boolean());
const json = v.custom<Json>(() => true);
const ERROR: v.GenericSchema<ThrownError> = v.object({
  name: text,
  message: text,
  stack: v.optional(text),
  cause: v.optional(v.lazy(() => ERROR)),
  errors: v.optional(v.array(v.lazy(() => ERROR))),
  fields: v.optional(v.custom<JsonObject>(isJsonObject)),
});
const ENTRY = v.object({
  id: name,
  startedAt: v.pipe(v.number(), v.minValue(0), v.maxValue(LATEST_DATE)),
  caller: v.picklist(CALLERS),
  url: text,
  origin: name,
  frame: v.optional(v.object({ url: text, position: text })),
  tool: text,
  source: v.picklist(TOOL_SOURCES),
  schemaHash: text,
  scope: v.optional(text),
  effect: v.picklist(EFFECTS),
  partial: flag,
  args: json,
  dryRun: flag,
  rehearsed: flag,
  outcome: v.picklist(OUTCOMES),
  sent: flag,
  unsubmitted: flag,
  result: v.optional(text),
  error: v.optional(ERROR),
  location: v.optional(LOCATION),
  problems: v.optional(v.array(v.object({ pointer: text, message: text }))),
  unchecked: flag,
  agentError: v.optional(text),
  note: v.optional(text),
  trace: v.optional(TRACE),
  findings: v.optional(v.array(CALL_FINDING)),
  durationMs: v.pipe(v.number(), v.minValue(0)),
  frameId: v.optional(text),
  passwords: v.optional(
    v.array(v.object({ pointer: text, type: v.picklist(['string', 'number']) })),
  ),
  notSecret: v.optional(v.array(text)),
});

export interface LogFile {
  entries: Masked<LogEntry>[];
  /** One for each line that was left out. */
  problems: string[];
}

/** Reads an exported log. A bad line is left out; a file with no call is refused. */
export function readLog(bytes: Uint8Array, fileName: string, masker: Masker): LogFile {
  const file: LogFile = { entries: [], problems: [] };
  const content = decodeFile(bytes, fileName);
  let number = 0;
  for (const [line] of content.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    number++;
    if (line.trim() === '') continue;
    try {
      file.entries.push(toEntry(readLine(line.trimEnd()), {}, masker));
    } catch (error) {
      if (file.problems.push(`Line ${number}: ${messageOf(error)}`) === MAX_BAD_LINES) {
        throw notALog(fileName, content, file.problems[0]!);
      }
    }
  }
  if (file.entries.length > 0) return file;
  throw file.problems[0]
    ? notALog(fileName, content, file.problems[0])
    : new InputError(`${fileName} is empty.`);
}

function notALog(fileName: string, content: string, firstProblem: string): InputError {
  const cause = /^\s*(\[|\{\s*$)/m.test(content.slice(0, 20))
    ? 'It is laid out as one JSON document, and a log has one whole call on each line.'
    : firstProblem;
  return new InputError(`${fileName} is not a call log. ${cause}`);
}

function readLine(line: string): LogEntry {
  const value = parseLine(line);
  if (!isJsonObject(value)) throw new Error('expected a JSON object.');
  if (typeof value.version === 'number' && value.version > LOG_VERSION) {
    throw new Error(`it has format version ${value.version}. Update Toolscope to read it.`);
  }
  if (value.version !== 1 && value.version !== LOG_VERSION) {
    throw new Error(`"version" must be 1 or ${LOG_VERSION}.`);
  }
  const parsed = v.safeParse(ENTRY, value, { abortEarly: true });
  if (parsed.success) {
    const { sent, error } = parsed.output;
    if (sent !== undefined) return { ...parsed.output, sent };
    if (value.version !== 1) throw new Error('"sent" is missing.');
    return { ...parsed.output, ...sendingOfVersion1(parsed.output, error?.message) };
  }
  const [issue] = parsed.issues;
  const fault =
    issue.input === undefined
      ? 'is missing'
      : `must be ${issue.expected}, not ${issue.received.slice(0, 40)}`;
  throw new Error(`"${v.getDotPath(issue)}" ${fault}.`);
}

function parseLine(line: string): Json {
  const quick = tryParseJson(line);
  if (quick !== undefined && nestsDeeperThan(quick, MAX_DEPTH)) {
    throw new Error('it is nested too deeply.');
  }
  // A line that nobody has edited needs no search for a fault or a rounded number.
  if (quick !== undefined && JSON.stringify(quick) === line) return quick;
  try {
    const { value, inexact } = parseJson(line, { lenient: true });
    if (inexact[0]) throw new Error(describeProblem(inexact[0]));
    return value;
  } catch (error) {
    throw new Error(`${messageOf(error).replace('Invalid JSON at line 1,', 'invalid JSON at')}.`);
  }
}
