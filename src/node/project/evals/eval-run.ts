import { basename } from 'node:path';
import { checkFlags, Consent, describeUndeclared, type Ask } from '../../../core/agent/consent.ts';
import type { Model } from '../../../core/agent/model.ts';
import type { Step } from '../../../core/agent/step.ts';
import { InputError } from '../../../core/base/errors.ts';
import type { EvalCase } from '../../../core/runs/evals/file/case.ts';
import { readCases } from '../../../core/runs/evals/file/read-file.ts';
import { EVAL_LIMITS } from '../../../core/runs/evals/limits.ts';
import { failureOf } from '../../../core/runs/evals/report/report.ts';
import { gapsOfColumns, type EvalTable } from '../../../core/runs/evals/report/table.ts';
import { JOBS } from '../../../core/runs/evals/run/jobs.ts';
import { Suite, type SuiteOptions } from '../../../core/runs/evals/run/run-evals.ts';
import type { CaseOrigin } from '../../../core/runs/export/eval-report.ts';
import { commandLine } from '../../../core/base/shell.ts';
import { caseLines } from '../../reports/line-finder.ts';
import { RealWrites } from '../../../core/calls/trace/real-writes.ts';
import { verdictOf, type Verdict } from '../../../core/runs/report/verdict.ts';
import { duration } from '../../../core/base/text.ts';
import { maskWording } from '../../../core/agent/wording/overrides.ts';
import { timeLimited } from '../../deadline.ts';
import { kindOf } from '../../open-session.ts';
import type { EvalOptions } from '../../project-types.ts';
import { readTextFile } from '../../read-file.ts';
import { adviceOnGaps } from '../../reports/advice.ts';
import type { Session } from '../../session.ts';
import { configuredUrl } from '../app.ts';
import type { Project } from '../project.ts';
import { contendersOf, type Contender } from './contenders.ts';
import { freshStarts, sharingWarning, type FreshStart } from './fresh-starts.ts';

export interface EvalRunOptions extends EvalOptions {
  /** Asks the user about a call that the options do not approve. */
  ask?: Ask;
  /** Leaves out the other cases. The caller must not run a plan that has none left. */
  only?: (evalCase: EvalCase) => boolean;
  /** Goes around each model, as to report on a slow one. */
  wrapModel?: (model: Model) => Model;
  /** The cases are about to be run with one of the contenders. Gives what hears of their progress. */
  onContender?: (contender: Contender, run: EvalRun) => SuiteOptions['onProgress'];
}

export type EvalReport = EvalTable & { verdict: Verdict };

type Entry = Contender & { suite: Suite; writes: RealWrites };
type Source = { path: string; lines: Map<EvalCase, number> };
type Means = Partial<Omit<SuiteOptions, 'fresh'>> & { fresh: FreshStart };

/** One run of a file of cases. It can be reported on at any time, so that no end loses its results. */
export class EvalRun {
  readonly cases: readonly EvalCase[];
  readonly entries: readonly Entry[];
  readonly #project: Project;
  readonly #spec?: string;
  readonly #source: Source;
  readonly #options: EvalRunOptions;
  readonly #facts: Pick<EvalTable, 'file' | 'startedAt' | 'sharesStorage'>;
  #hasBegun = false;

  /** Reads the cases and finds the models, before any browser starts. No `spec` means the config's app. */
  static async plan(
    project: Project,
    spec: string | undefined,
    path: string,
    options: EvalRunOptions,
  ): Promise<EvalRun> {
    checkCounts(options);
    const fileName = path === '-' ? 'stdin' : path;
    const text = await readTextFile(path);
    const all = readCases(text, fileName);
    const cases = chosen(all, options.case).filter(options.only ?? Boolean);
    const lines = caseLines(text);
    const source = { path, lines: new Map(all.map((each, index) => [each, lines[index] ?? 1])) };
    const contenders = await contendersOf(project, options, options.wrapModel);
    return new EvalRun(
      project,
      spec,
      { cases, contenders, source, file: basename(fileName) },
      options,
    );
  }

  private constructor(
    project: Project,
    spec: string | undefined,
    {
      cases,
      contenders,
      source,
      file,
    }: { cases: EvalCase[]; contenders: Contender[]; source: Source; file: string },
    options: EvalRunOptions,
  ) {
    this.cases = cases;
    this.entries = contenders.map((contender) => ({
      ...contender,
      suite: new Suite(cases, options.runs ?? 1, project.masker),
      writes: new RealWrites(),
    }));
    this.#project = project;
    this.#spec = spec;
    this.#source = source;
    this.#options = options;
    this.#facts = { file, startedAt: Date.now(), sharesStorage: false };
  }

  /** Rejects if the target does not open. Its cases then fail with that reason, since CI needs a report. */
  async run(): Promise<void> {
    const spec = this.#target;
    // The target's own page is not loaded for a case that starts elsewhere.
    const load = kindOf(spec) !== 'page' || this.cases[0]!.url === undefined;
    try {
      await this.#project.withSession(
        spec,
        ['page', 'module', 'file'],
        (session) => this.#runIn(session, load),
        { load },
      );
    } catch (error) {
      const isUnopened =
        !this.#hasBegun && !(error instanceof InputError) && !this.#options.signal?.aborted;
      if (isUnopened) await this.#runAll({ fresh: () => Promise.reject(error as Error) });
      throw error;
    }
  }

  /** `reason` goes to the cases that have not finished. */
  report(reason: string): EvalReport {
    const { masker } = this.#project;
    const columns = this.entries.map(({ suite, model, wording, baseline, writes }) => ({
      model: masker.text(model?.name),
      wording: wording && maskWording(wording, masker),
      results: suite.results(reason),
      gaps: masker.value(model?.unused?.()),
      baseline,
      writes: writes.list(masker),
    }));
    const failure = failureOf(columns.flatMap((column) => column.results));
    const rule = { failOnGaps: this.#options.failOnGaps, isConfigsApp: this.#spec === undefined };
    const verdict = verdictOf({ failure, gaps: gapsOfColumns(columns) }, rule);
    return { ...this.#facts, target: masker.text(this.#target), columns, verdict };
  }

  /** `pageFlags` are those with which another command opens the same page. */
  originOf(pageFlags: readonly string[]): CaseOrigin {
    const { path, lines } = this.#source;
    const {
      masker,
      options: { role },
    } = this.#project;
    const { smoke, rehearse, provider, model, baseUrl } = this.#options;
    // It never has --yes, so that pasting it writes nothing.
    const flags = Object.entries({ role, provider, model, 'base-url': baseUrl })
      .filter(([name, value]) => value && (!smoke || name === 'role'))
      .flatMap(([name, value]) => [`--${name}`, value!]);
    const mode = [
      ...(smoke ? ['--smoke'] : []),
      ...(rehearse || this.#options.yes ? ['--rehearse'] : []),
    ];
    return (index) => {
      const evalCase = this.cases[index]!;
      if (path === '-') return {};
      const name = this.entries[0]!.suite.transcript.nameOf(evalCase);
      const target = this.#spec === undefined ? [] : [masker.text(this.#spec)];
      return {
        location: { file: path, line: lines.get(evalCase)!, column: 1 },
        repeat: commandLine([
          'toolscope',
          'eval',
          ...target,
          path,
          '--case',
          name,
          ...mode,
          ...flags,
          ...pageFlags,
        ]),
      };
    };
  }

  get #target(): string {
    return this.#spec ?? configuredUrl(this.#project);
  }

  #warn(text: string): void {
    this.#project.options.onWarning?.(text);
  }

  async #runIn(session: Session, isLoaded: boolean): Promise<void> {
    this.#hasBegun = true;
    const sharing = sharingWarning(session, this.#options);
    if (sharing) this.#warn(sharing);
    this.#facts.sharesStorage = sharing !== undefined;
    if (session.kind !== 'page' && this.cases.some(({ url }) => url !== undefined)) {
      this.#warn(`${this.#target} has no pages, so the url of a case is not used.`);
    }
    await this.#runAll({
      // Nothing runs, so there is nothing to approve.
      ...(session.kind === 'file' && { isMocked: true, policy: async () => true as const }),
      closedMessage: session.kind === 'module' ? 'The module’s process ended.' : undefined,
      fresh: freshStarts(this.#project, session, this.#options, isLoaded),
    });
    for (const advice of adviceOnGaps(session.host.frames())) this.#warn(advice);
  }

  /** One contender after another, since a local server would swap their models in and out. */
  async #runAll(means: Means): Promise<void> {
    const {
      yes,
      allowIrreversible,
      rehearse,
      ask,
      concurrency,
      debuggingTools,
      maxSteps,
      onContender,
    } = this.#options;
    const { signal = new AbortController().signal } = this.#options;
    const onUndeclared = (names: string[]): void => this.#warn(describeUndeclared(names));
    const { policy } = new Consent({ yes, allowIrreversible, rehearse, onUndeclared, ask });
    const jobs = timeLimited(JOBS, EVAL_LIMITS.matchMs);
    const onStep = ({ retry }: Step): void => {
      if (retry) this.#warn(`${retry.reason} Trying again in ${duration(retry.waitMs)}.`);
    };
    for (const entry of this.entries) {
      const { suite, model, writes } = entry;
      await suite.run({
        policy,
        concurrency,
        debuggingTools,
        jobs,
        signal,
        isMocked: false,
        onProgress: this.#hasBegun ? onContender?.(entry, this) : undefined,
        ...means,
        fresh: (evalCase, slot) => means.fresh(evalCase, slot, writes),
        agent: model && { model, maxSteps, onStep },
      });
    }
  }
}

function chosen(cases: EvalCase[], text = ''): EvalCase[] {
  const found = cases.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  if (found.length === 0) throw new InputError(`No case has "${text}" in its name.`);
  return found;
}

function checkCounts({ runs, concurrency, maxSteps, timeout, ...approval }: EvalOptions): void {
  checkFlags(approval);
  for (const [name, value] of Object.entries({ runs, concurrency, maxSteps, timeout })) {
    if (value === undefined || (Number.isInteger(value) && value > 0)) continue;
    throw new InputError(`"${name}" must be a whole number above 0.`);
  }
}
