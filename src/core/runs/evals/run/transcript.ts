import { learnOutcome } from '../../../calls/call-secrets.ts';
import { mayHaveActed } from '../../../calls/record.ts';
import { schemaHash } from '../../../calls/schema-hash.ts';
import { groupBy } from '../../../base/group-by.ts';
import type { Json } from '../../../base/json/value.ts';
import { splitPasswords, withPasswords } from '../../../secrets/arguments.ts';
import { type Masker } from '../../../secrets/masker.ts';
import { MASK } from '../../../secrets/masked.ts';
import { toolKey, type Tool } from '../../../tools/tool.ts';
import { clip } from '../../../base/text.ts';
import { callsOf, clipName, type EvalCase, type ExpectedCall } from '../file/case.ts';
import { isConstraint } from '../file/constraint.ts';
import { ANY_TARGET, startOf } from '../file/case-url.ts';
import { exactText, isExactObject, toJson, type Exact } from '../file/exact.ts';
import { EVAL_LIMITS } from '../limits.ts';
import type { Attempt } from '../judge/made-call.ts';
import type { ActualCall, Row, ShownCall, Verdict } from '../report/report.ts';

/** Prepares a run for its report, which is stored and lands in CI logs: short, and without secrets. */
export class Transcript {
  readonly #masker: Masker;
  /** The arguments that the cases hold, by the name of their tool. */
  readonly #written: Map<string, { name: string; args: Json }[]>;
  readonly #tools = new Map<string, Tool>();
  readonly #learnt = new Set<string>();

  constructor(cases: readonly EvalCase[], masker: Masker) {
    this.#masker = masker.scope();
    const written = cases.flatMap(writtenCalls);
    this.#written = groupBy(written, ({ name }) => name);
    for (const { args } of written) this.#masker.learnArguments({}, args);
    for (const evalCase of cases) this.#masker.learnAddress(startOf(evalCase, ANY_TARGET));
    for (const message of cases.flatMap(({ messages }) => messages)) {
      if (message.type === 'message') this.#masker.learnText(message.content);
    }
  }

  /** A schema marks more of the cases' arguments as secret, whether or not its tool is called. */
  learnTools(tools: readonly Tool[]): void {
    for (const tool of tools) {
      const written = this.#written.get(tool.name);
      if (!written || this.#tools.get(tool.name) === tool) continue;
      this.#tools.set(tool.name, tool);
      const version = [toolKey(tool), schemaHash(tool), tool.form?.passwords].join(' ');
      if (this.#learnt.has(version)) continue;
      this.#learnt.add(version);
      for (const { args } of written) this.#masker.learnArguments(tool, args);
    }
  }

  learnCall(tool: Tool | undefined, args: Json): void {
    this.#masker.learnArguments(tool ?? {}, args);
  }

  /** The JSON Pointers of the secrets in a call's arguments. */
  secretsIn(tool: Tool, args: Json): string[] {
    return splitPasswords(this.#masker.hints(tool), args).passwords.map(({ pointer }) => pointer);
  }

  text(text: string): string {
    return clip(this.#masker.text(text), EVAL_LIMITS.reportChars);
  }

  /** An unnamed case is named after the start of a message, which may end inside a secret. */
  nameOf({ name, messages }: EvalCase): string {
    const contents = messages.map((message) => (message.type === 'message' ? message.content : ''));
    const whole = contents.find((content) => clipName(content) === name);
    return whole ? clipName(this.text(whole)) : this.text(name);
  }

  /** Masks a verdict's messages. Its rows were already masked by `row`. */
  verdict(verdict: Verdict): Verdict {
    const { message, answer, gaps } = verdict;
    return {
      ...verdict,
      message: message && this.text(message),
      answer: answer && this.text(answer),
      gaps: gaps?.map((gap) => ({ message: this.text(gap.message), intended: gap.intended })),
    };
  }

  row(expected: ExpectedCall | undefined, actual: Attempt | undefined, faults: string[]): Row {
    return {
      expected: expected && this.#expected(expected),
      actual: actual && this.#actual(actual),
      faults: faults.map((fault) => this.text(fault)),
    };
  }

  #expected({ functionName, arguments: args, result }: ExpectedCall): ShownCall {
    const tool = this.#tools.get(functionName) ?? {};
    const secrets = splitPasswords(this.#masker.hints(tool), literalsOf(args ?? {})).passwords;
    const masks = secrets.map(({ pointer }) => ({ pointer, value: MASK }));
    const shown = args && masks.length > 0 ? withPasswords(toJson(args), masks) : args;
    return this.#call(functionName, shown, result);
  }

  #actual({ tool, args, record, result }: Attempt): ActualCall {
    this.#masker.recall(record.id);
    learnOutcome(this.#masker, record);
    return {
      ...this.#call(record.tool, this.#masker.arguments(tool ?? {}, args), result),
      outcome: record.outcome,
      error: record.error && this.text(record.error.message),
      sent: record.sent ? undefined : false,
      mayHaveActed: mayHaveActed(record) || undefined,
      dryRun: record.dryRun || undefined,
      rehearsed: record.rehearsed || undefined,
      unsubmitted: record.unsubmitted || undefined,
    };
  }

  #call(functionName: string, args: Exact | undefined, result: Exact | undefined): ShownCall {
    const show = (value: Exact | undefined): string | undefined =>
      value === undefined ? undefined : this.text(exactText(value));
    return { functionName: this.text(functionName), arguments: show(args), result: show(result) };
  }
}

/** The calls whose arguments a case spells out. */
export function writtenCalls({ messages, expected }: EvalCase): { name: string; args: Json }[] {
  return [
    ...messages.flatMap((message) =>
      message.type === 'functioncall'
        ? { name: message.name, args: toJson(message.arguments) }
        : [],
    ),
    ...callsOf(expected).map(({ functionName: name, arguments: args = {} }) => ({
      name,
      args: literalsOf(args),
    })),
  ];
}

/** The literal values in a matcher. `{"$type": "string"}` has none. */
function literalsOf(matcher: Exact): Json {
  if (isConstraint(matcher)) {
    const { $eq, $contains, $pattern } = matcher;
    const pattern = typeof $pattern === 'string' ? $pattern.replace(/^\^|\$$/g, '') : null;
    return toJson($eq ?? $contains ?? pattern);
  }
  if (Array.isArray(matcher)) return matcher.map(literalsOf);
  if (!isExactObject(matcher)) return toJson(matcher);
  return Object.fromEntries(Object.entries(matcher).map(([key, each]) => [key, literalsOf(each)]));
}
