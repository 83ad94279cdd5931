import { runAgent, type AgentOptions } from '../agent/loop.ts';
import type { Message } from '../agent/model.ts';
import type { RunEnd } from '../agent/run-end.ts';
import { callsOf, type EvalCase } from './case.ts';
import { shorten } from './field.ts';
import { toHistory } from './history.ts';
import { EVAL_LIMITS } from './limits.ts';
import { toMadeCall, toRow, type Attempt } from './made-call.ts';
import { failure, judged, type Row, type Verdict } from './report.ts';
import { awaitTool, type Stage } from './stage.ts';

export type ModelOptions = Pick<
  AgentOptions,
  'model' | 'system' | 'maxSteps' | 'resultChars' | 'onStep'
>;

interface Performance {
  end: RunEnd;
  answer: string;
  attempts: Attempt[];
}

/** The key, the model's name or the base URL is wrong, so no later case can do better. */
export class SetupFault extends Error {}

/** Lets a model answer the case's messages, and compares its calls with the expected ones. */
export async function modelTest(
  evalCase: EvalCase,
  stage: Stage,
  options: ModelOptions,
): Promise<Verdict> {
  const history = toHistory(evalCase.messages);
  if (history.length === 0 || history.at(-1)!.role === 'model') {
    return failure(
      'case',
      'A model has nothing to answer: end the messages with the user’s request.',
    );
  }
  // Without this, a page that failed to register its tools would pass every no-call case.
  if (!(await awaitTool(stage, () => true))) {
    return failure('page', 'There are no tools to offer the model.');
  }

  const expectedCalls = callsOf(evalCase.expected);
  const { end, answer, attempts } = await perform(history, expectedCalls.length, stage, options);
  if (end.kind === 'failed') {
    if (end.fault === 'setup') throw new SetupFault(end.message);
    return failure('provider', end.message);
  }
  const verdict = judged(await compare(evalCase, attempts, stage));
  const denial = attempts.find(({ record }) => record.outcome === 'denied')?.record;
  if (expectedCalls.some(({ functionName }) => functionName === denial?.tool)) {
    return failure('denied', denial!.error!.message, verdict.rows);
  }
  if (verdict.cause && (end.kind === 'untrusted' || end.kind === 'no-page')) {
    return failure('page', end.message, verdict.rows);
  }
  const wasCutShort = end.kind === 'step-limit' || end.kind === 'repeating';
  const message = wasCutShort ? end.message : undefined;
  return { ...verdict, message, answer: shorten(answer, EVAL_LIMITS.reportChars) || undefined };
}

async function perform(
  history: Message[],
  expectedCalls: number,
  stage: Stage,
  options: ModelOptions,
): Promise<Performance> {
  // What a model does after a denial says nothing about the case, and would cost tokens.
  const denied = new AbortController();
  const pipeline: Stage['pipeline'] = {
    ...stage.pipeline,
    async call(request) {
      const record = await stage.pipeline.call(request);
      if (record.outcome === 'denied') denied.abort();
      return record;
    },
  };
  const signal = AbortSignal.any([stage.signal, denied.signal]);
  const attempts: Attempt[] = [];
  let maxSteps = options.maxSteps ?? expectedCalls + EVAL_LIMITS.spareSteps;
  for (;;) {
    const run = await runAgent({
      ...options,
      pipeline,
      policy: stage.policy,
      history,
      caller: 'eval',
      signal,
      maxSteps,
    });
    for (const { asked, tool, record } of run.steps.flatMap(({ calls }) => calls)) {
      attempts.push({ tool, args: asked.args, record: record! });
    }
    // The loop pauses at a repeated call, but a case may expect one.
    if (run.end.kind !== 'repeating' || attempts.length > expectedCalls)
      return { ...run, attempts };
    history = run.history;
    maxSteps -= run.steps.length;
  }
}

async function compare({ expected }: EvalCase, attempts: Attempt[], stage: Stage): Promise<Row[]> {
  const made = attempts.map((attempt) => toMadeCall(attempt, stage.isMocked));
  const judgement = await stage.runJob('judge', expected, made);
  return judgement.map(({ expected: call, position: at, faults }) =>
    toRow(call, at === undefined ? undefined : [attempts[at]!, made[at]!], faults),
  );
}
