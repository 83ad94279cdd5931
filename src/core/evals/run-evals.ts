import { pageObstacle } from '../agent/run-end.ts';
import { messageOf } from '../errors.ts';
import type { EvalCase } from './case.ts';
import { modelTest, SetupFault, type ModelOptions } from './model-test.ts';
import { failure, skipped, type CaseResult, type Verdict } from './report.ts';
import { requiredCalls, smokeTest } from './smoke.ts';
import { leavingFormsPending, type Stage } from './stage.ts';

export interface EvalOptions extends Omit<Stage, 'pipeline'> {
  runs: number;
  /** Absent for a smoke run. */
  agent?: ModelOptions;
  /** Gives a new page, or a new copy of a module, for one run of a case. */
  fresh: (evalCase: EvalCase) => Promise<Stage['pipeline']>;
  /** Before each run of a case, and with `isDone` after its last. */
  onProgress?: (result: CaseResult, index: number, isDone: boolean) => void;
}

const STOPPED = skipped('Stopped.');

/** Runs the cases one after another. Never rejects: whatever goes wrong is a case's result. */
export async function runEvals(
  cases: readonly EvalCase[],
  options: EvalOptions,
): Promise<CaseResult[]> {
  let hasSetupFault = false;
  const reasonToSkip = (evalCase: EvalCase): Verdict | undefined => {
    if (options.signal.aborted) return STOPPED;
    if (hasSetupFault) return skipped('Not run, since the provider is not set up rightly.');
    if (options.agent || requiredCalls(evalCase).length > 0) return undefined;
    return skipped('It requires no call, so only a model can try it.');
  };
  const onThrow = (error: unknown): Verdict => {
    hasSetupFault = error instanceof SetupFault;
    return failure(hasSetupFault ? 'provider' : 'case', messageOf(error));
  };

  const results: CaseResult[] = [];
  for (const [index, evalCase] of cases.entries()) {
    let result: CaseResult = { name: evalCase.name, trials: [] };
    do {
      options.onProgress?.(result, index, false);
      const startedAt = performance.now();
      const verdict = reasonToSkip(evalCase) ?? (await runOnce(evalCase, options).catch(onThrow));
      const durationMs = Math.round(performance.now() - startedAt);
      const trial = { ...(options.signal.aborted ? STOPPED : verdict), durationMs };
      result = { ...result, trials: [...result.trials, trial] };
    } while (result.trials.length < options.runs && result.trials.at(-1)!.status !== 'skipped');
    results.push(result);
    options.onProgress?.(result, index, true);
  }
  return results;
}

async function runOnce(evalCase: EvalCase, options: EvalOptions): Promise<Verdict> {
  const pipeline = await options.fresh(evalCase).catch(messageOf);
  if (typeof pipeline === 'string') return failure('page', pipeline);
  await pipeline.host.settled(options.signal);
  const obstacle = pageObstacle(pipeline.host.frames());
  if (obstacle) return failure('page', obstacle.message);
  const stage = { ...options, pipeline: leavingFormsPending(pipeline) };
  return options.agent ? modelTest(evalCase, stage, options.agent) : smokeTest(evalCase, stage);
}
