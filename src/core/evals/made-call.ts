import { maskPasswords, splitPasswords } from '../calls/passwords.ts';
import type { CallRecord } from '../calls/record.ts';
import type { Json } from '../json/value.ts';
import type { Tool } from '../tools/tool.ts';
import type { ExpectedCall } from './case.ts';
import { exactText, isExactObject, parseIfJson, type Exact } from './exact.ts';
import { shorten } from './field.ts';
import { EVAL_LIMITS } from './limits.ts';
import type { MadeCall } from './match-table.ts';
import type { Row, ShownCall } from './report.ts';

export interface Attempt {
  tool?: Tool;
  /** As their author wrote them: the record has Toolscope's own idempotency key. */
  args: Json;
  record: CallRecord;
}

export function toMadeCall({ args, record }: Attempt, isMocked: boolean): MadeCall {
  return { tool: record.tool, args, result: resultOf(record, isMocked) };
}

/** What a case's `result` is matched with, in the shape that webmcp-evals gives it. */
function resultOf({ result, error }: CallRecord, isMocked: boolean): Exact {
  if (result === undefined || result === 'undefined') {
    return error ? { error: error.message } : 'Success';
  }
  const value = parseIfJson(result);
  if (isMocked || !isExactObject(value)) return value;
  const [first] = Array.isArray(value.content) ? value.content : [];
  const text = (isExactObject(first) && first.text) || undefined;
  if (!value.isError) return text ?? value;
  return { error: text ?? (typeof value.error === 'string' ? value.error : result) };
}

/** A row of a report, which is stored and lands in CI logs: it is short, and holds no password. */
export function toRow(
  expected: ExpectedCall | undefined,
  actual: [Attempt, MadeCall] | undefined,
  faults: string[],
): Row {
  const [attempt, made] = actual ?? [];
  const passwords = attempt ? splitPasswords(attempt.tool ?? {}, attempt.args).passwords : [];
  const safe = (text: string): string =>
    shorten(maskPasswords(text, passwords), EVAL_LIMITS.reportChars);
  const show = (functionName: string, args?: Exact, result?: Exact): ShownCall => ({
    functionName: safe(functionName),
    arguments: args === undefined ? undefined : safe(exactText(args)),
    result: result === undefined ? undefined : safe(exactText(result)),
  });
  const { outcome = 'ok', error } = attempt?.record ?? {};
  return {
    expected: expected && show(expected.functionName, expected.arguments, expected.result),
    actual: made && {
      ...show(made.tool, made.args, made.result),
      outcome,
      error: error && safe(error.message),
    },
    faults: faults.map(safe),
  };
}
