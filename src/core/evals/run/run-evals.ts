import { pageObstacle } from '../../agent/run-end.ts';
import { messageOf } from '../../errors.ts';
import { Masker } from '../../secrets/masker.ts';
import { gapsOf, type Gap } from '../../tools/gaps.ts';
import { listTools, type Frame } from '../../tools/host.ts';
import { requiredCalls, type EvalCase } from '../file/case.ts';
import { modelTest, SetupFault, type ModelOptions } from './model-test.ts';
import { distinctGaps, failure, skipped } from '../report/report.ts';
import type { CaseResult, Trial, Verdict } from '../report/report.ts';
import { smokeTest } from './smoke.ts';
import { leavingFormsPending, type TrialContext } from './trial-context.ts';
import { Transcript } from './transcript.ts';

export interface SuiteOptions extends Omit<TrialContext, 'pipeline' | 'transcript'> {
  /** Absent for a smoke run. */
  agent?: ModelOptions;
  /** Gives a new page, or a new copy of a module, for one run of a case. */
  fresh: (evalCase: EvalCase) => Promise<TrialContext['pipeline']>;
  /** Before each run of a case, and with `isDone` after its last. */
  onProgress?: (result: CaseResult, index: number, isDone: boolean) => void;
}

export const STOPPED = 'The run was stopped.';

/** Runs the cases one after another. Never rejects: whatever goes wrong is a case's result. */
export function runEvals(
  cases: readonly EvalCase[],
  options: SuiteOptions & { runs: number },
): Promise<CaseResult[]> {
  return new Suite(cases, options.runs).run(options);
}

/** One run of a list of cases. It can report at any moment, so a sudden end loses nothing. */
export class Suite {
  readonly transcript: Transcript;
  readonly #cases: readonly EvalCase[];
  readonly #runs: number;
  /** For each case that has begun. */
  readonly #trials: Trial[][] = [];
  #hasSetupFault = false;

  constructor(cases: readonly EvalCase[], runs: number, masker = new Masker()) {
    this.#cases = cases;
    this.#runs = runs;
    this.transcript = new Transcript(cases, masker);
  }

  async run(options: SuiteOptions): Promise<CaseResult[]> {
    for (const [index, evalCase] of this.#cases.entries()) {
      const trials: Trial[] = [];
      this.#trials.push(trials);
      while (!this.#isFinished(trials)) {
        options.onProgress?.(this.#resultOf(evalCase, trials), index, false);
        const startedAt = performance.now();
        const verdict =
          this.#reasonToSkip(evalCase, trials, options) ?? (await this.#try(evalCase, options));
        trials.push({ ...verdict, durationMs: Math.round(performance.now() - startedAt) });
      }
      options.onProgress?.(this.#resultOf(evalCase, trials), index, true);
    }
    return this.results(STOPPED);
  }

  /** The results if the run ended now. `reason` goes to each case that has not finished. */
  results(reason: string): CaseResult[] {
    return this.#cases.map((evalCase, index) => {
      const trials = this.#trials[index];
      if (trials && this.#isFinished(trials)) return this.#resultOf(evalCase, trials);
      const message = trials ? `${reason} This case was running, and may have acted.` : reason;
      const last = { ...stopped(this.transcript.text(message)), durationMs: 0 };
      return this.#resultOf(evalCase, [...(trials ?? []), last]);
    });
  }

  #resultOf(evalCase: EvalCase, trials: Trial[]): CaseResult {
    return { name: this.transcript.nameOf(evalCase), trials: [...trials] };
  }

  #isFinished(trials: Trial[]): boolean {
    return trials.length >= this.#runs || trials.at(-1)?.status === 'skipped';
  }

  #reasonToSkip(
    { expected }: EvalCase,
    earlier: Trial[],
    { signal, agent }: SuiteOptions,
  ): Verdict | undefined {
    if (signal.aborted) return stopped(STOPPED);
    if (this.#hasSetupFault) return skipped('Not run, since the provider is not set up correctly.');
    if (earlier.at(-1)?.lacksPassword) {
      return skipped('Not run again, since more wrong passwords could lock the account.');
    }
    if (agent || requiredCalls(expected).length > 0) return undefined;
    return skipped('It expects no call, so it can only be run with a model.');
  }

  async #try(evalCase: EvalCase, options: SuiteOptions): Promise<Verdict> {
    const verdict = await this.#runOnce(evalCase, options).catch((error: unknown) => {
      this.#hasSetupFault = error instanceof SetupFault;
      return failure(this.#hasSetupFault ? 'provider' : 'case', messageOf(error));
    });
    if (!options.signal.aborted) return this.transcript.verdict(verdict);
    // The calls that were made are still reported, but not as failures.
    const made = verdict.rows.filter(({ actual }) => actual);
    const doubt = made.findLast(({ actual }) => actual!.mayHaveActed)?.actual;
    const message = doubt
      ? `${STOPPED} ${doubt.functionName} was sent, and may have acted.`
      : STOPPED;
    return { ...stopped(message), rows: made.map((row) => ({ ...row, faults: [] })) };
  }

  async #runOnce(evalCase: EvalCase, options: SuiteOptions): Promise<Verdict> {
    const pipeline = await options.fresh(evalCase).catch(messageOf);
    if (typeof pipeline === 'string') return failure('page', pipeline);
    const { host } = pipeline;
    await host.settled(options.signal);
    const start = host.frames();
    const obstacle = pageObstacle(start);
    if (obstacle) return failure('page', obstacle.message);

    const { transcript } = this;
    const learnTools = (): void => transcript.learnTools(listTools(host.frames()));
    const unsubscribe = host.subscribe(learnTools);
    learnTools();
    const context = { ...options, transcript, pipeline: leavingFormsPending(pipeline) };
    const verdict = await (
      options.agent ? modelTest(evalCase, context, options.agent) : smokeTest(evalCase, context)
    ).finally(unsubscribe);
    return withPageState(verdict, start, host.frames());
  }
}

function stopped(message: string): Verdict {
  return { ...skipped(message), stopped: true };
}

/** Adds what was wrong with the page itself. */
function withPageState(verdict: Verdict, start: readonly Frame[], end: readonly Frame[]): Verdict {
  const { url, httpStatus = 200 } = start[0]!;
  // Some hosts serve a working single-page app with 404, so the case is still tried.
  const status: Gap[] =
    httpStatus >= 400 ? [{ message: `The start page ${url} answered HTTP ${httpStatus}.` }] : [];
  const isPagesFault = status[0] && (verdict.cause === 'wrong' || verdict.cause === 'page');
  const gaps = distinctGaps([
    ...(verdict.gaps ?? []),
    ...(isPagesFault ? [] : status),
    ...gapsOf(start),
    ...(pageObstacle(end) ? [] : gapsOf(end)),
  ]);
  // An error page has no tools, which needs no second explanation.
  const detail = listTools(end).length > 0 && verdict.message;
  const message = [status[0]?.message, detail].filter(Boolean).join(' ');
  return {
    ...verdict,
    ...(isPagesFault && { cause: 'page', message }),
    gaps: gaps.length > 0 ? gaps : undefined,
  };
}
