import { maskPasswords, splitPasswords, type Password } from '../calls/passwords.ts';
import { callsOf, type EvalCase, type ExpectedCall } from './case.ts';
import { exactText, toJson, type Exact } from './exact.ts';
import { shorten } from './field.ts';
import { EVAL_LIMITS } from './limits.ts';
import type { Attempt } from './made-call.ts';
import type { Row, ShownCall } from './report.ts';

/** Words one run for a report, which is stored and lands in CI logs: short, and with no password. */
export class Transcript {
  readonly #passwords: Password[];

  constructor({ expected }: EvalCase, attempts: readonly Attempt[]) {
    const written = callsOf(expected).flatMap(
      (call) => splitPasswords({}, toJson(call.arguments ?? {})).passwords,
    );
    this.#passwords = [
      ...written.filter(({ pointer }) => !pointer.includes('/$')),
      ...attempts.flatMap(({ tool = {}, args }) => splitPasswords(tool, args).passwords),
    ];
  }

  text(text: string): string {
    return shorten(maskPasswords(text, this.#passwords), EVAL_LIMITS.reportChars);
  }

  row(expected: ExpectedCall | undefined, actual: Attempt | undefined, faults: string[]): Row {
    return {
      expected: expected && this.#call(expected.functionName, expected.arguments, expected.result),
      actual: actual && {
        ...this.#call(actual.record.tool, actual.args, actual.result),
        outcome: actual.record.outcome,
        error: actual.record.error && this.text(actual.record.error.message),
      },
      faults: faults.map((fault) => this.text(fault)),
    };
  }

  #call(functionName: string, args: Exact | undefined, result: Exact | undefined): ShownCall {
    const show = (value: Exact | undefined): string | undefined =>
      value === undefined ? undefined : this.text(exactText(value));
    return { functionName: this.text(functionName), arguments: show(args), result: show(result) };
  }
}
