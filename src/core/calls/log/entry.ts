import type { CallRecord, CallStart } from '../record.ts';
import { fromPointer } from '../../base/json/pointer.ts';
import { splitPasswords } from '../../secrets/arguments.ts';
import { fieldOf, type SecretHints } from '../../secrets/fields.ts';
import type { Masked } from '../../secrets/masked.ts';
import type { Masker } from '../../secrets/masker.ts';
import { maskRecord } from '../mask-record.ts';
import type { Tool } from '../../tools/tool.ts';
import { hasFailed, type CallFinding } from '../../tools/trace.ts';
import { sendingOfVersion1 } from './version-1.ts';

export const LOG_VERSION = 2;

/** How much of its arguments and of its answer a row keeps, to show and to filter by. */
const PREVIEW_LENGTH = 200;
const REQUESTS_LENGTH = 2000;

/** An argument that was left out, or masked in part. A replay asks for it. */
export interface PasswordField {
  pointer: string;
  type: 'string' | 'number';
}

/** A call as it is stored and exported. */
export interface LogEntry extends CallRecord {
  /** Decides between frames that have the same origin and tool. */
  frameId?: string;
  passwords?: PasswordField[];
  /** Fields with a password's name that were declared not secret, so that an import keeps them. */
  notSecret?: string[];
}

/** The part of a call that the list shows, and that stays in memory. */
export interface LogRow extends Pick<
  CallRecord,
  | 'id'
  | 'startedAt'
  | 'caller'
  | 'origin'
  | 'tool'
  | 'outcome'
  | 'sent'
  | 'unsubmitted'
  | 'dryRun'
  | 'durationMs'
> {
  args: string;
  answer: string;
  /** The method, address and status of each request, to filter by. */
  requests?: string;
  /** The first way in which the call broke what its tool declares. */
  finding?: Omit<CallFinding, 'message'>;
  /** The length of its line. */
  size: number;
  /** While the call is under way: the panel that makes it, and that will complete this row. */
  owner?: string;
}

export interface PackedCall {
  row: LogRow;
  /** The entry as one line of JSON, the same in storage and in an export. */
  line: Masked;
  /** It replaces the stored call, and is dropped if that has left the log. */
  isUpdate?: boolean;
}

/** Makes a call safe to store. */
export function toEntry(record: LogEntry, tool: Partial<Tool>, masker: Masker): Masked<LogEntry> {
  const hints: SecretHints = { ...tool, notSecret: record.notSecret };
  const { record: masked, passwords } = maskRecord(masker, hints, record);
  const found = passwords.map(({ pointer, value }) => ({ pointer, type: typeof value }));
  const all = [...(record.passwords ?? []), ...(found as PasswordField[])];
  const fields = [...new Map(all.map((field) => [field.pointer, field])).values()];
  const frameId = tool.frameId ?? record.frameId;
  const kept = splitPasswords({}, masked.args).passwords;
  const notSecret = new Set(kept.map(({ pointer }) => fieldOf(fromPointer(pointer))));
  return {
    ...masked,
    frameId,
    passwords: fields.length > 0 ? fields : undefined,
    notSecret: notSecret.size > 0 ? [...notSecret] : undefined,
  };
}

/** What the log holds for a call under way. It stays if the panel closes before the call ends. */
export function interrupted(call: CallStart, sent: boolean): CallRecord {
  const message = sent
    ? 'The panel closed while this call was running. It may have acted.'
    : 'The panel closed while this call waited for approval. It was never sent.';
  const error = { name: 'Interrupted', message };
  return { ...call, outcome: 'cancelled', sent, error, durationMs: 0 };
}

export function pack(entry: Masked<LogEntry>, owner?: string): PackedCall {
  const { id, startedAt, caller, origin, outcome, sent, unsubmitted, dryRun, durationMs } = entry;
  const line = JSON.stringify({ version: LOG_VERSION, ...entry }) as Masked;
  const [tool, args, answer] = [
    entry.tool,
    JSON.stringify(entry.args),
    entry.error?.message ?? entry.result ?? '',
  ].map((text) => text.slice(0, PREVIEW_LENGTH)) as [string, string, string];
  const call = { id, startedAt, caller, origin, tool, args, dryRun, owner };
  const [finding] =
    entry.findings?.map(({ rule, severity, held }) => ({ rule, severity, held })) ?? [];
  const row = {
    ...call,
    outcome,
    sent,
    unsubmitted,
    durationMs,
    answer,
    ...requestsOfRow(entry),
    ...(finding && { finding }),
  };
  // A slice keeps its whole string alive. The clone does not.
  return { row: structuredClone({ ...row, size: line.length }), line };
}

/** Requests that failed come first, so that a row has room for them. */
export function requestsOfRow({ trace, origin }: LogEntry): Pick<LogRow, 'requests'> {
  const lines = trace?.requests
    ?.toSorted((a, b) => Number(hasFailed(b)) - Number(hasFailed(a)))
    .map(({ method, url, status, failure }) => {
      const address = url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
      return `${method} ${address.slice(0, PREVIEW_LENGTH)} ${status ?? failure ?? ''}`.trimEnd();
    });
  return lines ? { requests: [...new Set(lines)].join('\n').slice(0, REQUESTS_LENGTH) } : {};
}

/** For a line that `pack` made. One from a file goes through `readLog`. */
export function unpack(line: Masked): Masked<LogEntry> {
  const { version: _, ...entry } = JSON.parse(line) as Masked<LogEntry> & { version: number };
  return entry;
}

/** A stored line in today's format. Lines are upgraded when they are read, since there may be 200 MB. */
export function upgradeLine(line: Masked): Masked {
  if (!line.startsWith('{"version":1,')) return line;
  const entry = unpack(line);
  return pack({ ...entry, ...sendingOfVersion1(entry, entry.error?.message) }).line;
}
