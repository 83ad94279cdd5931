import { liveRecord } from '../../../core/calls/mask-record.ts';
import { commandMasker } from '../../masker.ts';
import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import type { CallPhase, CallRecord } from '../../../core/calls/record.ts';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { parseJson, type ParsedJson } from '../../../core/base/json/parse.ts';
import { fillReferences } from '../../../core/calls/known-values.ts';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import type { HeldAnswer } from '../../../core/tools/guarding.ts';
import { listTools } from '../../../core/tools/host.ts';
import { Failure } from '../../../node/failure.ts';
import { findTool } from '../../../node/find-tool.ts';
import { readJsonFile } from '../../../node/read-file.ts';
import type { Session } from '../../../node/session.ts';
import { warnOfGaps } from '../../gaps.ts';
import type { TargetOptions } from '../../options.ts';
import {
  errorColors,
  plainLine,
  printWhole,
  withEscapedControls,
  report,
  warn,
} from '../../output.ts';
import { withSession } from '../../project.ts';
import { printCall, printTrace } from './text.ts';

export interface CallOptions extends TargetOptions {
  json?: boolean;
  validate: boolean;
  timeout?: number;
  origin?: string;
  after?: string[];
  rehearse?: boolean;
  rehearseAfter?: boolean;
  answer?: HeldAnswer;
}

interface WantedCall extends ParsedJson {
  name: string;
}

export async function run(
  spec: string,
  name: string,
  json: string,
  options: CallOptions,
): Promise<void> {
  if (name.startsWith('{')) {
    throw new InputError(
      "Name the page first, and then the tool: toolscope call <url> <tool> '{…}'",
    );
  }
  if (options.answer !== undefined && !options.rehearse) {
    throw new InputError('--answer needs --rehearse as well.');
  }
  const earlier: WantedCall[] = [];
  for (const text of options.after ?? []) earlier.push(await readAfter(text));
  const wanted = { name, ...(await readArguments(json, 'The arguments')) };

  await withSession(spec, options, async (session) => {
    warnOfGaps(session.gaps(), session.host.frames());
    const results = new Map<string, string>();
    for (const each of earlier) {
      const { outcome, error, result } = await call(session, withResults(each, results), {
        ...options,
        origin: undefined,
        rehearse: options.rehearseAfter,
        answer: undefined,
        validate: true,
      });
      if (error)
        throw new Failure(
          `--after ${each.name} ended as ${outcome}, so ${name} was not called. ${error.message}`,
        );
      results.set(each.name, result ?? '');
      report(`${errorColors.green('ok')}  ${errorColors.dim(plainLine(each.name))}`);
    }
    let isPrinted = false;
    // The result does not wait for the trace, unless it has a stack that source maps may improve.
    const printAtOnce = (ended: CallRecord): void => {
      if (options.json || isPrinted || ended.error?.stack) return;
      isPrinted = true;
      printCall(liveRecord(commandMasker, ended));
    };
    const record = liveRecord(
      commandMasker,
      await call(session, withResults(wanted, results), options, printAtOnce),
    );
    if (options.json) printWhole(withEscapedControls(formatJson(toPublicRecord(record))));
    else {
      if (!isPrinted) printCall(record);
      printTrace(record);
    }
    if (!options.headed && record.trace?.dialogs?.some(({ type }) => type !== 'alert')) {
      report(
        'Without a window, every question is answered with Cancel. Add --headed to answer it.',
      );
    }
    if (record.outcome !== 'ok') process.exitCode = 1;
  });
}

function call(
  session: Session,
  { name, value, inexact }: WantedCall,
  options: CallOptions,
  onUpdate?: (record: CallRecord) => void,
): Promise<CallRecord> {
  const { timeout, validate, origin, rehearse, answer } = options;
  const frames = session.host.frames();
  const tool = findTool(frames, name, origin);
  const isRival = (each: typeof tool): boolean =>
    each.name === name &&
    each.frameId !== tool.frameId &&
    (origin === undefined || each.origin === tool.origin);
  if (listTools(frames).some(isRival)) {
    const where = tool.frame ? describeFrame(tool.frame) : 'the top frame';
    warn(`Several frames have "${name}". Calling the first, in ${where}. See --origin.`);
  }
  return session.callTool(name, value, {
    timeout,
    validate,
    origin,
    rehearse,
    answer,
    isLast: true,
    inexact,
    settle: true,
    onUpdate,
    // Nobody can submit a form in a hidden browser, so a limit that the user gave holds there too.
    limitWaiting: timeout !== undefined,
    onPhase: (phase) => tellOfWaiting(phase, options),
  });
}

/** Fills in each `{"$from": "<tool>#/<pointer>"}` that names an earlier call. */
function withResults(wanted: WantedCall, results: ReadonlyMap<string, string>): WantedCall {
  return results.size === 0
    ? wanted
    : { ...wanted, value: fillReferences(wanted.value, results, wanted.name) };
}

/** `<tool> <json>`, where the JSON may be left out. */
async function readAfter(text: string): Promise<WantedCall> {
  const [, name, json] = /^\s*([^\s{]*)\s*(.*)$/s.exec(text)!;
  if (!name)
    throw new InputError(`Write --after as '<tool> <json>', such as 'search {"q": "tea"}'.`);
  return { name, ...(await readArguments(json || '{}', `The arguments of --after ${name}`)) };
}

async function readArguments(json: string, what: string): Promise<ParsedJson> {
  if (json === '-' || json.startsWith('@')) return readJsonFile(json.replace(/^@/, ''));
  try {
    return parseJson(json);
  } catch (error) {
    const advice = /\.json$/i.test(json) ? ` To read them from a file, write @${json}.` : '';
    throw new InputError(`${what}: ${messageOf(error)}.${advice}`);
  }
}

function tellOfWaiting(phase: CallPhase, { headed }: CallOptions): void {
  if (phase !== 'waiting') return;
  const next = headed ? 'Submit it there' : 'Run with --submit or --headed to submit it';
  report(
    `The form is filled, not submitted: it waits to be submitted in the page. ${next}, or cancel with Ctrl+C.`,
  );
}
