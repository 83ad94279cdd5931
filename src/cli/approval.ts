import { createInterface } from 'node:readline/promises';
import {
  allowsBlanket,
  Consent,
  describeUndeclared,
  type Answer,
  type Ask,
  type Question,
} from '../core/agent/consent.ts';
import { placeOf, warningsOf } from '../core/agent/describe-proposal.ts';
import { visibleJson } from '../core/agent/visible-json.ts';
import type { Policy } from '../core/calls/gate.ts';
import type { CallRecord } from '../core/calls/record.ts';
import { maskRecord } from '../core/calls/mask-record.ts';
import { masker } from './masker.ts';
import type { ApprovalOptions } from './options.ts';
import { errorColors, plainLine, report, warn, writeError } from './output.ts';

/** The flags approve what they cover. The user is asked about the rest, which is denied without `ask`. */
export function policyFromFlags(
  { yes, allowIrreversible, rehearse }: ApprovalOptions,
  ask?: Ask,
): Policy {
  const onUndeclared = (names: string[]): void => warn(describeUndeclared(names));
  return new Consent({ yes, allowIrreversible, rehearse, onUndeclared, ask }).policy;
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Asks the user about each write and irreversible call. Absent without a terminal. */
export function terminalAsk(): Ask | undefined {
  return hasTerminal() ? askOnTerminal : undefined;
}

const ANSWERS = new Map<string, Answer>([
  ['y', 'once'],
  ['yes', 'once'],
  ['t', 'tool'],
  ['s', 'site'],
]);

async function askOnTerminal(question: Question, signal: AbortSignal): Promise<Answer> {
  const { tool, call, covers } = question;
  const isWrite = allowsBlanket(question);
  const preview = isWrite ? undefined : question.preview;
  const declared = question.effect === 'undeclared' ? 'declares no effect' : question.effect;
  const effect = question.wasCaught ? 'a read that tried to write' : declared;
  const scope = masker.scope();
  report(
    `\n${errorColors.bold(plainLine(tool.name))} (${effect}) on ${plainLine(placeOf(question))}`,
  );
  report(visibleJson(scope.arguments(tool, call.args)));
  for (const warning of warningsOf(question)) warn(warning);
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
      report(describePreview(maskRecord(scope, tool, await preview()).record));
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
  writeError(prompt);
  try {
    if (process.stdin.readableEnded) return '';
    for await (const line of lines) return line.trim().toLowerCase();
    return '';
  } finally {
    lines.close();
  }
}
