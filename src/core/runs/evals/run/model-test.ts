import { runAgent, type AgentOptions } from '../../../agent/loop.ts';
import type { Message } from '../../../agent/model.ts';
import type { RunEnd } from '../../../agent/run-end.ts';
import type { Step } from '../../../agent/step.ts';
import { UnconfirmedCalls } from '../../../agent/unconfirmed.ts';
import { listTools } from '../../../tools/host.ts';
import { explainNoTools } from '../../../tools/why-no-tools.ts';
import { duration } from '../../../base/text.ts';
import { blame, type Blame, type Finding } from './blame.ts';
import { callsOf, openingCalls, requiredCalls, type EvalCase } from '../file/case.ts';
import { toHistory } from './history.ts';
import { EVAL_LIMITS } from '../limits.ts';
import type { CallRecord } from '../../../calls/record.ts';
import type { JudgedCall } from '../judge/judge.ts';
import { isMadeUp, resultOf, toMadeCall, whyIncomplete } from '../judge/made-call.ts';
import { blamingPassword, maskedPasswordIn } from './missing-password.ts';
import { totalCost } from '../report/cost.ts';
import { failure, judged, type Verdict } from '../report/report.ts';
import { awaitTool, noSuchTool, obstacleOn, type TrialContext } from './trial-context.ts';
import { hasTextCall } from './text-calls.ts';

export type ModelOptions = Pick<
  AgentOptions,
  'model' | 'system' | 'maxSteps' | 'resultChars' | 'onStep'
>;

interface Performance {
  end: RunEnd;
  answer: string;
  steps: Step[];
  attempts: NonNullable<Finding['attempt']>[];
}

const TEXT_CALL =
  'The model wrote a tool call as text, so nothing ran. Check that its server parses tool calls.';

/** The key, model name or base URL is wrong, so every later case would fail too. */
export class SetupFault extends Error {}

/** Lets a model answer the case's messages, and compares its calls with the expected ones. */
export async function modelTest(
  evalCase: EvalCase,
  context: TrialContext,
  options: ModelOptions,
): Promise<Verdict> {
  const history = toHistory(evalCase.messages);
  if (history.length === 0 || history.at(-1)!.role === 'model') {
    return failure(
      'case',
      'A model has nothing to answer: end the messages with the user’s request.',
    );
  }
  const missing = await awaitOpeningTools(evalCase, context);
  if (missing) return failure(missing.cause, missing.message);

  const run = await perform(history, evalCase, context, options);
  const { end, attempts } = run;
  for (const { tool, args } of attempts) context.transcript.learnCall(tool, args);
  const cost = totalCost(
    run.steps.map(({ usage, durationMs }) => ({ usage, modelMs: durationMs })),
  );
  if (end.kind === 'failed') {
    if (end.fault === 'setup') throw new SetupFault(end.message);
    const made = attempts.map((attempt) => context.transcript.row(undefined, attempt, []));
    return { ...failure('provider', end.message, made), ...cost };
  }
  const verdict = await verdictOn(run, evalCase, context);
  const lack = context.isMocked ? undefined : maskedPasswordIn(evalCase);
  const gaps = run.steps.flatMap((step) => step.gaps ?? []);
  return {
    ...blamingPassword({ ...verdict, gaps, answer: run.answer || undefined }, lack),
    ...cost,
  };
}

/** Waits for the first tool that the case needs, as a smoke run does. Says why the case cannot begin. */
async function awaitOpeningTools(
  { expected }: EvalCase,
  context: TrialContext,
): Promise<Blame | undefined> {
  const [first] = requiredCalls(expected);
  if (await awaitTool(context, ({ name }) => !first || name === first.functionName))
    return undefined;
  const frames = context.pipeline.host.frames();
  const names = new Set(listTools(frames).map(({ name }) => name));
  // Otherwise, a page that failed to register its tools would pass every no-call case.
  if (!first || names.size === 0) {
    const noTools = ['There are no tools to offer the model.', ...explainNoTools(frames)].join(' ');
    return { cause: 'page', message: obstacleOn(context) ?? noTools };
  }
  // Another call may register the tool.
  if (openingCalls(expected).some(({ functionName }) => names.has(functionName))) return undefined;
  const waited = `after ${duration(EVAL_LIMITS.toolWaitMs)}`;
  const message = `The model was not asked. ${noSuchTool(first.functionName, context, waited)}`;
  return { cause: context.isMocked ? 'case' : 'page', message };
}

async function verdictOn(
  { end, steps, attempts }: Performance,
  { expected, allowsAnyCalls }: EvalCase,
  context: TrialContext,
): Promise<Verdict> {
  const judgement: JudgedCall[] = allowsAnyCalls
    ? attempts.map((_, position) => ({ position, faults: [], isRightRequest: true }))
    : await context.jobs.judge(expected, attempts.map(toMadeCall));
  const findings = judgement.map((row): Finding => {
    const attempt = attempts[row.position ?? -1];
    const incomplete =
      attempt &&
      !allowsAnyCalls &&
      (whyIncomplete(attempt.record, row.expected) ?? unexpectedThrow(attempt.record, row));
    return { ...row, attempt, faults: incomplete ? [...row.faults, incomplete] : row.faults };
  });
  const rows = findings.map((row) => context.transcript.row(row.expected, row.attempt, row.faults));

  const denial = attempts.find(({ record }) => record.outcome === 'denied')?.record;
  if (
    (denial && allowsAnyCalls) ||
    callsOf(expected).some(({ functionName }) => functionName === denial?.tool)
  ) {
    return failure('denied', denial!.error!.message, rows);
  }
  const verdict = judged(rows);
  // A page that left before the model was asked has tested nothing, even in a no-call case.
  const isUnfinished = verdict.cause !== undefined || steps.length === 0;
  if (isUnfinished && (end.kind === 'untrusted' || end.kind === 'no-page')) {
    return failure('page', obstacleOn(context) ?? end.message, rows);
  }
  const blamed = blame(findings, steps, context);
  if (blamed) return failure(blamed.cause, blamed.message, rows);
  if (steps.some(wroteCallAsText)) return failure('wrong', TEXT_CALL, rows);
  const hitLimit = end.kind === 'step-limit' || end.kind === 'repeating';
  return { ...verdict, message: hitLimit ? end.message : undefined };
}

/** The right call is no success if its tool throws, unless the case expects that or the answer was made up. */
function unexpectedThrow(record: CallRecord, { expected, faults }: JudgedCall): string | undefined {
  const isExcused = faults.length > 0 || expected?.result !== undefined || isMadeUp(record);
  return record.outcome === 'threw' && !isExcused
    ? `The tool threw: ${record.error?.message}`
    : undefined;
}

function wroteCallAsText({ text, calls, offered }: Step): boolean {
  const names = offered.flatMap(({ name, tool }) => [name, tool.name]);
  return calls.length === 0 && hasTextCall(text, names);
}

async function perform(
  history: Message[],
  evalCase: EvalCase,
  context: TrialContext,
  options: ModelOptions,
): Promise<Performance> {
  const { policy, debuggingTools, isOffered, isMocked } = context;
  const expectedCalls = callsOf(evalCase.expected).length;
  const agent = {
    ...options,
    ...followingCase(evalCase, context),
    policy,
    debuggingTools,
    isOffered,
    caller: 'eval' as const,
  };
  const unconfirmed = new UnconfirmedCalls();
  const maxSteps = options.maxSteps ?? expectedCalls + EVAL_LIMITS.spareSteps;
  const steps: Step[] = [];
  const attempts: Performance['attempts'] = [];
  for (;;) {
    const run = await runAgent({
      ...agent,
      unconfirmed,
      history,
      maxSteps: maxSteps - steps.length,
    });
    for (const each of run.steps) {
      const step = steps.push(each) - 1;
      for (const { asked, tool, record } of each.calls) {
        const result = resultOf(record!, isMocked);
        attempts.push({ tool, args: asked.args, record: record!, result, step });
      }
    }
    // The loop pauses at a repeated call, but a case may expect one.
    const goesOn = run.end.kind === 'repeating' && attempts.length <= expectedCalls;
    if (!goesOn) return { ...run, steps, attempts };
    history = run.history;
  }
}

/** After each required call, waits for the next call's tool, which may be registered late. */
function followingCase(
  { expected }: EvalCase,
  context: TrialContext,
): Pick<TrialContext, 'pipeline' | 'signal'> {
  const pending = requiredCalls(expected).map(({ functionName }) => functionName);
  const denied = new AbortController();
  const call: TrialContext['pipeline']['call'] = async (request) => {
    const record = await context.pipeline.call(request);
    // What a model does after a denial says nothing about the case, and would cost tokens.
    if (record.outcome === 'denied') denied.abort();
    const at = record.outcome === 'ok' && !record.dryRun ? pending.indexOf(record.tool) : -1;
    if (at >= 0) pending.splice(at, 1);
    if (at >= 0 && pending.length > 0) await awaitTool(context, ({ name }) => name === pending[0]);
    return record;
  };
  return {
    pipeline: { ...context.pipeline, call },
    signal: AbortSignal.any([context.signal, denied.signal]),
  };
}
