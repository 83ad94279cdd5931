import type { ModelCall } from '../../../../core/agent/model.ts';
import {
  MASK,
  maskPasswords,
  redactRecord,
  splitPasswords,
  type Password,
} from '../../../../core/calls/passwords.ts';
import type { CallRecord } from '../../../../core/calls/record.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../../core/json/value.ts';
import { count } from '../../../../core/wording.ts';
import { stepsOf, type CallEntry, type Conversation, type StepEntry } from './conversation.ts';

/** The log keeps whole results. */
const KEPT_RESULT_CHARS = 100_000;

/**
 * A conversation as it may be stored or exported. A value that any call had as a password is masked
 * everywhere. The raw exchanges are then left out, because a stream splits a word at any letter.
 */
export function storable(conversation: Conversation): Conversation {
  const calls = stepsOf(conversation.entries).flatMap((step) => step.calls);
  const passwords = calls.flatMap(({ tool, asked }) => passwordsIn(tool, asked.args));
  // Nothing can tell which part of broken JSON is a password.
  const keepsWire = passwords.length === 0 && !calls.some(({ asked }) => isUnparsed(asked.args));

  const entries = conversation.entries.map((entry) => {
    if (entry.kind === 'step') return storableStep(entry, passwords, keepsWire);
    if (entry.kind === 'prompt') return { ...entry, text: maskPasswords(entry.text, passwords) };
    return {
      ...entry,
      end: { ...entry.end, message: maskPasswords(entry.end.message, passwords) },
    };
  });
  return { ...conversation, entries };
}

const isUnparsed = (args: Json): boolean => typeof args === 'string' && args !== '';

function passwordsIn(tool: CallEntry['tool'], args: Json): Password[] {
  return splitPasswords(tool ?? {}, args).passwords;
}

function storableStep(step: StepEntry, passwords: Password[], keepsWire: boolean): StepEntry {
  const { reply, exchange } = step;
  const text = maskPasswords(step.text, passwords);
  const calls = step.calls.map((call) => storableCall(call, passwords));
  const native = passwords.length === 0 ? reply?.native : undefined;
  // A stream that broke off may hold half a call, which nobody has looked into.
  const isHalf = !reply && /"(functionCall|tool_calls)"/.test(exchange?.response ?? '');
  return {
    ...step,
    text,
    calls,
    retry: undefined,
    reply: reply && { role: 'model', text, calls: calls.map(({ asked }) => asked), native },
    exchange: exchange && keepsWire ? { ...exchange, ...(isHalf && { response: '' }) } : undefined,
  };
}

function storableCall(call: CallEntry, passwords: Password[]): CallEntry {
  const { tool, record, response } = call;
  const safe = (args: Json): Json =>
    isUnparsed(args) ? '' : masked(splitPasswords(tool ?? {}, args).args, passwords);
  const asked: ModelCall = { ...call.asked, args: safe(call.asked.args) };
  return {
    asked,
    tool: tool && { origin: tool.origin, name: tool.name, source: tool.source },
    record: record && {
      ...shortened(redactRecord(tool ?? {}, record, passwords).record),
      args: safe(record.args),
    },
    response: response && (masked(response, passwords) as JsonObject),
  };
}

function shortened(record: CallRecord): CallRecord {
  if ((record.result?.length ?? 0) <= KEPT_RESULT_CHARS) return record;
  const note = `The conversation keeps the first ${count(KEPT_RESULT_CHARS, 'character')} of this result. The Log has it whole.`;
  return { ...record, result: record.result!.slice(0, KEPT_RESULT_CHARS), note };
}

function masked(value: Json, passwords: Password[]): Json {
  if (passwords.length === 0) return value;
  if (typeof value === 'string') return maskPasswords(value, passwords);
  if (Array.isArray(value)) return value.map((item) => masked(item, passwords));
  if (!isJsonObject(value)) return passwords.some((each) => each.value === value) ? MASK : value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, masked(child, passwords)]),
  );
}
