import { mayHaveActed, type CallRecord } from '../../../calls/record.ts';
import type { Json } from '../../../base/json/value.ts';
import type { Tool } from '../../../tools/tool.ts';
import { dependsOnHeld } from '../../../calls/trace/writes.ts';
import type { ExpectedCall } from '../file/case.ts';
import { isExactObject, parseIfJson, type Exact } from '../file/exact.ts';
import type { MadeCall } from './match-table.ts';

/** One call of a run, whether or not it reached its tool. */
export interface Attempt {
  tool?: Tool;
  /** As the model or the case wrote them. The record has Toolscope's own idempotency key. */
  args: Json;
  record: CallRecord;
  result: Exact;
}

export function toMadeCall({ record, args, result }: Attempt): MadeCall {
  return { tool: record.tool, args, result, dryRun: record.dryRun, isMadeUp: isMadeUp(record) };
}

/** Whether a rehearsal's result came of an answer that the guard made up. */
export function isMadeUp({ rehearsed, trace }: CallRecord): boolean {
  return rehearsed === true && dependsOnHeld(trace);
}

/** Why a call cannot count as made: it never reached its tool, or its tool never answered. */
export function whyIncomplete(record: CallRecord, expected?: ExpectedCall): string | undefined {
  const reason = `(${record.outcome}): ${record.error?.message}`;
  if (record.unsubmitted && record.outcome !== 'ok') {
    // A case may expect a form's validation error.
    return expected?.result === undefined ? `The form was not submitted ${reason}` : undefined;
  }
  if (!record.sent) return `The call never reached its tool ${reason}`;
  return mayHaveActed(record) ? `The call got no answer, and may have acted ${reason}` : undefined;
}

/** What a case's `result` is matched with, in the shape that webmcp-evals gives it. */
export function resultOf({ result, error, source }: CallRecord, isMocked: boolean): Exact {
  if (result === undefined || result === 'undefined') {
    return error ? { error: error.message } : 'Success';
  }
  const value = parseIfJson(result);
  if (isMocked || !isExactObject(value)) return value;
  // A form that navigates gives the JSON-LD of its next page, which evals files expect as a list.
  if (source === 'declarative' && Object.hasOwn(value, '@context')) return [value];
  const [first] = Array.isArray(value.content) ? value.content : [];
  const text = (isExactObject(first) && first.text) || undefined;
  if (!value.isError) return text ?? value;
  return { error: text ?? (typeof value.error === 'string' ? value.error : result) };
}
