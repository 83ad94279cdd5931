import { pageObstacle } from '../../../agent/run-end.ts';
import { messageOf } from '../../../base/errors.ts';
import type { Masker } from '../../../secrets/masker.ts';
import { gapsOf, type Gap } from '../../../tools/gaps.ts';
import { listTools, type Frame } from '../../../tools/host.ts';
import { requiredCalls, type EvalCase } from '../file/case.ts';
import { watchReads } from './caught-reads.ts';
import { watchEndState } from './end-state.ts';
import { maskedPasswordIn } from './missing-password.ts';
import { modelTest, SetupFault, type ModelOptions } from './model-test.ts';
import { distinctGaps, failure, skipped } from '../report/report.ts';
import type { CaseResult, Trial, Verdict } from '../report/report.ts';
import { smokeTest } from './smoke.ts';
import { leavingFormsPending, type TrialContext } from './trial-context.ts';
import { Transcript } from './transcript.ts';

export interface SuiteOptions extends Omit<TrialContext, 'pipeline' | 'transcript'> {
  /** Absent for a smoke run. */
  agent?: ModelOptions;
  /** How many runs may be under way at once. Each has a slot, and those are numbered from 0. */
  concurrency?: number;
  /** Gives a new page, or a new copy of a module, for one run of a case. The slot's last has ended. */
  fresh: (evalCase: EvalCase, slot: number) => Promise<TrialContext['pipeline']>;
  /** Before each run of a case, and with `isDone` after its last. */
  onProgress?: (result: CaseResult, index: number, isDone: boolean) => void;
}

export const STOPPED = 'The run was stopped.';

interface CaseState {
  evalCase: EvalCase;
  index: number;
  trials: Trial[];
  /** How many of its runs are under way. */
  running: number;
}

/** One run of a list of cases. It can report at any moment, so a sudden end loses nothing. */
export class Suite {
  readonly transcript: Transcript;
  readonly #states: CaseState[];
  readonly #runs: number;
  #hasSetupFault = false;

  constructor(cases: readonly EvalCase[], runs: number, masker: Masker) {
    this.#states = cases.map((evalCase, index) => ({ evalCase, index, trials: [], running: 0 }));
    this.#runs = runs;
    this.transcript = new Transcript(cases, masker);
  }

  async run(options: SuiteOptions): Promise<CaseResult[]> {
    // The slots share one iterator, so each takes the next turn as soon as it is free.
    const turns = this.#turns(options);
    const work = async (slot: number): Promise<void> => {
      for (const { state, runs } of turns) {
        for (let left = runs; left > 0 && !isCalledOff(state); left--) {
          await this.#addTrial(state, slot, options);
        }
      }
    };
    await Promise.all(Array.from({ length: options.concurrency ?? 1 }, (_, slot) => work(slot)));
    return this.results(STOPPED);
  }

  /** The results if the run ended now. `reason` goes to each case that has not finished. */
  results(reason: string): CaseResult[] {
    return this.#states.map((state) => {
      if (this.#isFinished(state)) return this.#resultOf(state);
      const message = state.running
        ? `${reason} This case was running, and may have acted.`
        : reason;
      const last = { ...stopped(this.transcript.text(message)), durationMs: 0 };
      return this.#resultOf({ ...state, trials: [...state.trials, last] });
    });
  }

  /** A case that may send a wrong password keeps to one slot, so that it stops after the first. */
  *#turns({ agent }: SuiteOptions): Generator<{ state: CaseState; runs: number }> {
    for (const state of this.#states) {
      if (!agent || maskedPasswordIn(state.evalCase)) yield { state, runs: this.#runs };
      else for (let run = 0; run < this.#runs; run++) yield { state, runs: 1 };
    }
  }

  async #addTrial(state: CaseState, slot: number, options: SuiteOptions): Promise<void> {
    const { evalCase, index, trials } = state;
    options.onProgress?.(this.#resultOf(state), index, false);
    const startedAt = performance.now();
    state.running++;
    const verdict =
      this.#reasonToSkip(evalCase, trials, options) ?? (await this.#try(evalCase, slot, options));
    state.running--;
    trials.push({ ...verdict, durationMs: Math.round(performance.now() - startedAt) });
    if (this.#isFinished(state)) options.onProgress?.(this.#resultOf(state), index, true);
  }

  #resultOf({ evalCase, trials }: CaseState): CaseResult {
    return { name: this.transcript.nameOf(evalCase), trials: [...trials] };
  }

  #isFinished(state: CaseState): boolean {
    return state.running === 0 && (state.trials.length >= this.#runs || isCalledOff(state));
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

  async #try(evalCase: EvalCase, slot: number, options: SuiteOptions): Promise<Verdict> {
    const verdict = await this.#runOnce(evalCase, slot, options).catch((error: unknown) => {
      this.#hasSetupFault ||= error instanceof SetupFault;
      return failure(error instanceof SetupFault ? 'provider' : 'case', messageOf(error));
    });
    if (!options.signal.aborted) return this.transcript.verdict(verdict);
    // The calls that were made are still reported, but not as failures.
    const made = verdict.rows.filter(({ actual }) => actual);
    const doubt = made.findLast(({ actual }) => actual!.mayHaveActed)?.actual;
    const message = doubt
      ? `${STOPPED} ${doubt.functionName} was sent, and may have acted.`
      : STOPPED;
    const { usage } = verdict;
    return { ...stopped(message), usage, rows: made.map((row) => ({ ...row, faults: [] })) };
  }

  async #runOnce(evalCase: EvalCase, slot: number, options: SuiteOptions): Promise<Verdict> {
    const pipeline = await options.fresh(evalCase, slot).catch(messageOf);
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
    const reads = watchReads(pipeline);
    const endState = watchEndState(reads.pipeline, evalCase.assertions);
    const context = { ...options, transcript, pipeline: leavingFormsPending(endState.pipeline) };
    const verdict = await (
      options.agent ? modelTest(evalCase, context, options.agent) : smokeTest(evalCase, context)
    ).finally(unsubscribe);
    const ended = await endState.judge(verdict, options);
    return withPageState(await reads.judge(ended, options.signal), start, host.frames());
  }
}

/** Whatever skips one run of a case holds for its later runs too. */
function isCalledOff({ trials }: CaseState): boolean {
  return trials.some(({ status }) => status === 'skipped');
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
