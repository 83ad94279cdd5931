import type { CallRecord } from '../calls/record.ts';
import { Masker } from '../secrets/masker.ts';
import { maskRecord } from '../secrets/record.ts';
import type { Tool } from '../tools/tool.ts';

export const LOG_VERSION = 1;

/** How much of its arguments and of its answer a row keeps, to show and to filter by. */
const PREVIEW_LENGTH = 200;

/** A password that was left out of the arguments. A replay asks for it. */
export interface PasswordField {
  pointer: string;
  type: 'string' | 'number';
}

/** A call as it is stored and exported. */
export interface LogEntry extends CallRecord {
  /** Decides between frames that have the same origin and tool. */
  frameId?: string;
  passwords?: PasswordField[];
}

/** The little of a call that stays in memory. */
export interface LogRow extends Pick<
  CallRecord,
  'id' | 'startedAt' | 'caller' | 'origin' | 'tool' | 'outcome' | 'durationMs'
> {
  args: string;
  answer: string;
  /** The length of its line. */
  size: number;
}

export interface PackedCall {
  row: LogRow;
  /** The entry as one line of JSON, the same in storage and in an export. */
  line: string;
}

/** Makes a call safe to store. */
export function toEntry(
  record: LogEntry,
  tool: Partial<Tool> = {},
  masker = new Masker(),
): LogEntry {
  const { record: masked, passwords } = maskRecord(masker, tool, record);
  const found = passwords.map(({ pointer, value }) => ({ pointer, type: typeof value }));
  const fields = [...(record.passwords ?? []), ...(found as PasswordField[])];
  const frameId = tool.frameId ?? record.frameId;
  return { ...masked, frameId, passwords: fields.length > 0 ? fields : undefined };
}

export function pack(entry: LogEntry): PackedCall {
  const { id, startedAt, caller, origin, outcome, durationMs } = entry;
  const line = JSON.stringify({ version: LOG_VERSION, ...entry });
  const [tool, args, answer] = [
    entry.tool,
    JSON.stringify(entry.args),
    entry.error?.message ?? entry.result ?? '',
  ].map((text) => text.slice(0, PREVIEW_LENGTH)) as [string, string, string];
  const row = { id, startedAt, caller, origin, tool, outcome, durationMs, args, answer };
  // A slice keeps its whole string alive. The clone does not.
  return { row: structuredClone({ ...row, size: line.length }), line };
}

/** For a line that `pack` made. One from a file goes through `readLog`. */
export function unpack(line: string): LogEntry {
  const { version: _, ...entry } = JSON.parse(line) as LogEntry & { version: number };
  return entry;
}
