import { learnOutcome } from '../../../../core/calls/call-secrets.ts';
import type { CallRecord } from '../../../../core/calls/record.ts';
import type { Masked } from '../../../../core/secrets/masked.ts';
import type { Masker } from '../../../../core/secrets/masker.ts';
import { maskRecord } from '../../../../core/calls/mask-record.ts';
import { count } from '../../../../core/base/text.ts';
import {
  historyOf,
  stepsOf,
  type CallEntry,
  type Conversation,
  type Entry,
  type StepEntry,
} from './conversation.ts';

/** The log keeps whole results. */
const KEPT_RESULT_CHARS = 100_000;
/** This much more is masked, so that the cut cannot leave half of a secret. */
const MARGIN_CHARS = 10_000;

/**
 * A conversation as it may be stored or exported, with its secrets masked. If it had any, the raw
 * exchanges are left out, because a stream may split a word at any letter.
 */
export function storable(conversation: Conversation, masker: Masker): Masked<Conversation> {
  const scope = masker.scope();
  const steps = stepsOf(conversation.entries);
  const calls = steps.flatMap((step) => step.calls);
  for (const entry of conversation.entries)
    if (entry.kind === 'prompt') scope.learnText(entry.text);
  for (const { tool, asked, record } of calls) {
    scope.learnArguments(tool ?? {}, asked.args);
    if (record) scope.recall(record.id);
    if (record) learnOutcome(scope, record);
  }

  const entries = conversation.entries.map((entry) => maskedEntry(entry, scope));
  const hasSecret = (text = ''): boolean => scope.text(text) !== text;
  const isClean =
    wordsOf(entries) === wordsOf(conversation.entries) &&
    // Broken JSON may hold a secret in a part that could not be read.
    !calls.some(({ asked }) => typeof asked.args === 'string' && asked.args !== '') &&
    // The system prompt and the tools' descriptions are only here.
    !steps.some(
      ({ exchange }) => hasSecret(exchange?.request.middle) || hasSecret(exchange?.response),
    ) &&
    // A model's reasoning is in one piece only here.
    !steps.some(({ reply }) => hasSecret(JSON.stringify(reply?.native)));
  const safe: Conversation = {
    ...conversation,
    entries: isClean ? entries : entries.map(withoutRawText),
  };
  return safe as Masked<Conversation>;
}

/** All that the user, the model and the page said, to compare before and after masking. */
function wordsOf(entries: readonly Entry[]): string {
  const said = historyOf(entries).map((message) =>
    message.role === 'model'
      ? message.calls.map(({ args }) => args)
      : { ...message, images: undefined },
  );
  return JSON.stringify([said, stepsOf(entries).map(({ text }) => text)]);
}

function withoutRawText(entry: Entry): Entry {
  if (entry.kind !== 'step') return entry;
  const reply = entry.reply && { ...entry.reply, native: undefined };
  const calls = entry.calls.map((call) => ({ ...call, images: undefined }));
  return { ...entry, reply, calls, exchange: undefined };
}

function maskedEntry(entry: Entry, scope: Masker): Entry {
  if (entry.kind === 'step') return maskedStep(entry, scope);
  if (entry.kind === 'prompt') return { ...entry, text: scope.text(entry.text) };
  return { ...entry, end: { ...entry.end, message: scope.text(entry.end.message) } };
}

function maskedStep(step: StepEntry, scope: Masker): StepEntry {
  const { reply, exchange } = step;
  const text = scope.text(step.text);
  const calls = step.calls.map((call) => maskedCall(call, scope));
  // A stream that broke off may hold half a call, whose arguments were never checked for secrets.
  const isHalf =
    !reply && /"(functionCall|function_call|tool_calls|tool_use)"/.test(exchange?.response ?? '');
  return {
    ...step,
    text,
    calls,
    gaps: scope.value(step.gaps),
    warnings: scope.value(step.warnings),
    retry: undefined,
    reply: reply && { ...reply, text, calls: calls.map(({ asked }) => asked) },
    exchange: exchange && {
      ...exchange,
      url: scope.text(exchange.url),
      response: isHalf ? '' : exchange.response,
    },
  };
}

function maskedCall(call: CallEntry, scope: Masker): CallEntry {
  const { asked, tool, phase, start, record, response, images } = call;
  const hints = tool ?? {};
  const maskedFrame = (frame: CallRecord['frame']): CallRecord['frame'] =>
    frame && { ...frame, url: scope.text(frame.url) };
  return {
    // The model reads this back later, and would take a mask for the password.
    asked: {
      ...asked,
      args: scope.split(hints, asked.args).args,
      problems: scope.value(asked.problems),
    },
    tool: tool && {
      origin: tool.origin,
      name: tool.name,
      source: tool.source,
      frame: maskedFrame(tool.frame),
    },
    phase: record ? undefined : phase,
    start: start && {
      ...start,
      url: scope.text(start.url),
      frame: maskedFrame(start.frame),
      args: scope.arguments(hints, start.args),
    },
    record: record && {
      ...maskRecord(scope, hints, shortened(record, scope)).record,
      args: scope.arguments(hints, record.args),
    },
    response: response && (JSON.parse(scope.text(JSON.stringify(response))) as typeof response),
    images,
  };
}

function shortened(record: CallRecord, scope: Masker): CallRecord {
  const { result = '' } = record;
  if (result.length <= KEPT_RESULT_CHARS) return record;
  const isLong = result.length > KEPT_RESULT_CHARS + MARGIN_CHARS;
  const masked = scope.text(result.slice(0, KEPT_RESULT_CHARS + MARGIN_CHARS));
  const kept = (isLong ? masked.slice(0, -MARGIN_CHARS) : masked).slice(0, KEPT_RESULT_CHARS);
  const note = `The conversation keeps the first ${count(kept.length, 'character')} of this result. The Log has the full result.`;
  return { ...record, result: kept, note };
}
