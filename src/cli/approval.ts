import { createInterface } from 'node:readline/promises';
import { Consent, type Answer, type Question } from '../core/agent/consent.ts';
import { flagsPolicy, type Policy } from '../core/agent/policy.ts';
import { visibleJson } from '../core/agent/visible-json.ts';
import type { CallRecord } from '../core/calls/record.ts';
import { InputError } from '../core/errors.ts';
import type { ApprovalOptions } from './options.ts';
import { errorColors, plainLine, report, warn } from './output.ts';

/** The flags approve what they cover. `otherwise` judges the rest, which is denied without it. */
export function policyFromFlags(options: ApprovalOptions, otherwise?: Policy): Policy {
  const { yes, allowIrreversible } = options;
  if (allowIrreversible && !yes) throw new InputError('--allow-irreversible needs --yes as well.');
  const onUndeclared = (names: string[]): void =>
    warn(`--yes also approves these tools, which declare no effect: ${names.join(', ')}`);
  return flagsPolicy({ yes, allowIrreversible, onUndeclared, otherwise });
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Asks the user about each write and irreversible call. Absent without a terminal. */
export function terminalPolicy(): Policy | undefined {
  return hasTerminal() ? new Consent().policy(askOnTerminal) : undefined;
}

const ANSWERS = new Map<string, Answer>([
  ['y', 'once'],
  ['yes', 'once'],
  ['t', 'tool'],
  ['s', 'site'],
]);

async function askOnTerminal(question: Question, signal: AbortSignal): Promise<Answer> {
  const { tool, call, undeclared, covers } = question;
  const isWrite = call.effect === 'write';
  const preview = isWrite ? undefined : question.preview;
  const effect = undeclared ? 'declares no effect' : call.effect;
  report(`\n${errorColors.bold(plainLine(tool.name))} (${effect}) on ${plainLine(tool.origin)}`);
  report(visibleJson(call.args));
  if (isWrite && covers.length > 0) {
    report(
      errorColors.dim(`"s" also covers these undeclared tools: ${plainLine(covers.join(', '))}`),
    );
  }
  const choices = [
    preview && '[p]review',
    '[y]es, [N]o',
    isWrite && 'always for this [t]ool, all writes on this [s]ite',
  ];
  for (;;) {
    const typed = await readAnswer(`Run it? ${choices.filter(Boolean).join(', ')}: `, signal);
    if (typed === 'p' && preview) {
      report(describePreview(await preview()));
      continue;
    }
    const answer = ANSWERS.get(typed) ?? 'deny';
    return isWrite || answer === 'once' ? answer : 'deny';
  }
}

function describePreview({ outcome, result, error }: CallRecord): string {
  return `Dry run (${outcome}): ${plainLine((result ?? error?.message ?? '').slice(0, 2000))}`;
}

/** One line from the terminal, in lower case. Empty if the input ends or the signal aborts. */
export async function readAnswer(prompt: string, signal?: AbortSignal): Promise<string> {
  // Without raw mode, the terminal edits the line itself and Ctrl+C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  process.stderr.write(prompt);
  try {
    if (process.stdin.readableEnded) return '';
    for await (const line of lines) return line.trim().toLowerCase();
    return '';
  } finally {
    lines.close();
  }
}
