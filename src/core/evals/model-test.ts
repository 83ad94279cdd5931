import { runAgent, type AgentOptions } from '../agent/loop.ts';
import type { Message } from '../agent/model.ts';
import type { RunEnd } from '../agent/run-end.ts';
import { callsOf, type EvalCase } from './case.ts';
import { toHistory } from './history.ts';
import { EVAL_LIMITS } from './limits.ts';
import { resultOf, toMadeCall, type Attempt } from './made-call.ts';
import { failure, judged, type Verdict } from './report.ts';
import { awaitTool, type Stage } from './stage.ts';
import { Transcript } from './transcript.ts';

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
  const transcript = new Transcript(evalCase, attempts);
  const judgement = await stage.runJob('judge', evalCase.expected, attempts.map(toMadeCall));
  const verdict = judged(
    judgement.map(({ expected, position = -1, faults }) =>
      transcript.row(expected, attempts[position], faults),
    ),
  );
  const denial = attempts.find(({ record }) => record.outcome === 'denied')?.record;
  if (expectedCalls.some(({ functionName }) => functionName === denial?.tool)) {
    return failure('denied', denial!.error!.message, verdict.rows);
  }
  if (verdict.cause && (end.kind === 'untrusted' || end.kind === 'no-page')) {
    return failure('page', end.message, verdict.rows);
  }
  const wasCutShort = end.kind === 'step-limit' || end.kind === 'repeating';
  const message = wasCutShort ? end.message : undefined;
  return { ...verdict, message, answer: transcript.text(answer) || undefined };
}

async function perform(
  history: Message[],
  expectedCalls: number,
  stage: Stage,
  options: ModelOptions,
): Promise<Performance> {
  const agent = { ...options, ...endingAtDenial(stage), caller: 'eval' as const };
  const attempts: Attempt[] = [];
  let maxSteps = options.maxSteps ?? expectedCalls + EVAL_LIMITS.spareSteps;
  for (;;) {
    const run = await runAgent({ ...agent, history, maxSteps });
    for (const { asked, tool, record } of run.steps.flatMap(({ calls }) => calls)) {
      const result = resultOf(record!, stage.isMocked);
      attempts.push({ tool, args: asked.args, record: record!, result });
    }
    // The loop pauses at a repeated call, but a case may expect one.
    const goesOn = run.end.kind === 'repeating' && attempts.length <= expectedCalls;
    if (!goesOn) return { ...run, attempts };
    history = run.history;
    maxSteps -= run.steps.length;
  }
}

/** What a model does after a denial says nothing about the case, and would cost tokens. */
function endingAtDenial({
  pipeline,
  policy,
  signal,
}: Stage): Pick<Stage, 'pipeline' | 'policy' | 'signal'> {
  const denied = new AbortController();
  const call: typeof pipeline.call = async (request) => {
    const record = await pipeline.call(request);
    if (record.outcome === 'denied') denied.abort();
    return record;
  };
  return {
    pipeline: { ...pipeline, call },
    policy,
    signal: AbortSignal.any([signal, denied.signal]),
  };
}
