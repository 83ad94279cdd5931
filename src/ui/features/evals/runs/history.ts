import { shortHash } from '../../../../core/calls/schema-hash.ts';
import { exactText } from '../../../../core/runs/evals/file/exact.ts';
import { EVAL_LIMITS } from '../../../../core/runs/evals/limits.ts';
import type { CaseEntry } from '../../../../core/runs/evals/file/read-file.ts';
import {
  failureOf,
  wasStopped,
  type CaseResult,
  type Trial,
} from '../../../../core/runs/evals/report/report.ts';
import type { RunSetup } from '../../../../core/runs/evals/report/run-changes.ts';
import type { EvalTable } from '../../../../core/runs/evals/report/table.ts';
import { verdictOf, type Verdict } from '../../../../core/runs/report/verdict.ts';
import type { Gap } from '../../../../core/tools/gaps.ts';
import type { Wording } from '../../../../core/agent/wording/overrides.ts';
import { count } from '../../../../core/base/text.ts';
import { maskKnown, type TextFormat } from '../../secrets/stored-text.ts';

export interface KeptResult extends CaseResult {
  /** Of the case as it was run, to tell whether it has been edited since. */
  fingerprint: string;
}

interface FileRef {
  id: string;
  /** Not known for runs of the first stored format. */
  name?: string;
}

export interface EvalRun extends RunSetup {
  id: string;
  /** Milliseconds since the epoch. */
  startedAt: number;
  file: FileRef;
  /** It ran only some of its file's cases. */
  isPartial?: boolean;
  /** The pages on which its cases start. Before the third stored format, that was only `url`. */
  pages?: string[];
  /** What the model read in place of the descriptions in `tools`. */
  wording?: Wording;
  unusedWording?: Gap[];
  /** Stored from the start: until a case finishes, its result says that the panel closed. */
  results: KeptResult[];
  /** Its calls were past the size limit, so only its scores are kept. */
  isTrimmed?: boolean;
}

export const RUN_HISTORY: TextFormat<{ runs: EvalRun[] }> = {
  key: 'eval-runs',
  version: 3,
  initial: { runs: [] },
  mask: maskKnown,
  migrate(state, version) {
    const { runs } = state as { runs: EvalRun[] };
    return { runs: version === 1 ? runs.map(fromVersion1) : runs };
  },
};

function fromVersion1(run: EvalRun): EvalRun {
  const marked = (trial: Trial): Trial =>
    trial.status === 'skipped' && trial.message === 'Stopped.'
      ? { ...trial, stopped: true }
      : trial;
  return {
    ...run,
    file: { id: '' },
    lacksQuery: true,
    tools: run.tools.map((tool) => ({ ...tool, isLater: true })),
    results: run.results.map((result) => ({ ...result, trials: result.trials.map(marked) })),
  };
}

export function fingerprintOf(entry: CaseEntry): string {
  return shortHash(exactText(entry));
}

/** Puts a run first, replacing its earlier state. The oldest runs are dropped to stay within limits. */
export function withRun(runs: readonly EvalRun[], run: EvalRun): EvalRun[] {
  const sizeOf = (each: EvalRun): number => JSON.stringify(each).length;
  const newest = sizeOf(run) > EVAL_LIMITS.keptRunsSize ? scoresOnly(run) : run;
  let size = sizeOf(newest);
  const older = runs
    .filter(({ id }) => id !== run.id)
    .filter((each) => (size += sizeOf(each)) <= EVAL_LIMITS.keptRunsSize);
  return [newest, ...older].slice(0, EVAL_LIMITS.keptRuns);
}

function scoresOnly(run: EvalRun): EvalRun {
  const results = run.results.map((result) => ({
    ...result,
    trials: result.trials.map(({ status, cause, stopped, durationMs }) => ({
      status,
      cause,
      stopped,
      durationMs,
      rows: [],
    })),
  }));
  return { ...run, results, isTrimmed: true };
}

/** A file that is opened again gets a new id. It is known by its name and by a case that it shares. */
export function runsOfFile(
  runs: readonly EvalRun[],
  file: FileRef,
  fingerprints: readonly string[],
): EvalRun[] {
  const cases = new Set(fingerprints);
  const isSameFile = ({ file: { name = file.name }, results }: EvalRun): boolean =>
    name === file.name && results.some(({ fingerprint }) => cases.has(fingerprint));
  const ids = new Set([file.id, ...runs.filter(isSameFile).map((run) => run.file.id)]);
  return runs.filter((run) => ids.has(run.file.id));
}

/**
 * The latest earlier run of the same file that finished, and has the most of this run's cases.
 * A smoke run is no baseline for a model, nor the other way round.
 */
export function baselineOf(run: EvalRun, runs: readonly EvalRun[]): EvalRun | undefined {
  const names = new Set(run.results.map(({ name }) => name));
  const sharedBy = ({ results }: EvalRun): number =>
    new Set(results.map(({ name }) => name).filter((name) => names.has(name))).size;
  const fingerprints = run.results.map(({ fingerprint }) => fingerprint);
  return runsOfFile(runs.slice(runs.indexOf(run) + 1), run.file, fingerprints)
    .filter((each) => !each.results.some(wasStopped))
    .filter((each) => (each.model === undefined) === (run.model === undefined))
    .filter((each) => !each.isPartial || sharedBy(each) === names.size)
    .sort((a, b) => sharedBy(b) - sharedBy(a))[0];
}

export interface LatestResult {
  run: EvalRun;
  result: KeptResult;
  /** The case has been edited since. */
  isStale: boolean;
}

/** The newest result of each case as it is now, or else of an earlier state of it. */
export function latestResults(
  runs: readonly EvalRun[],
  entries: readonly CaseEntry[],
): (LatestResult | undefined)[] {
  const oldestFirst = runs
    .toReversed()
    .flatMap((run) => run.results.map((result) => ({ run, result })))
    // A case that was stopped before its first verdict keeps its earlier result.
    .filter(({ result }) => !result.trials[0]?.stopped);
  const byFingerprint = new Map(oldestFirst.map((each) => [each.result.fingerprint, each]));
  const byName = new Map(oldestFirst.map((each) => [each.result.name, each]));
  return entries.map((entry) => {
    const current = byFingerprint.get(fingerprintOf(entry));
    const found = current ?? byName.get(entry.name);
    return found && { ...found, isStale: !current };
  });
}

export function labelOf(run: EvalRun): string {
  const { number, model, startedAt, isPartial, results, wording } = run;
  const time = new Date(startedAt).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' });
  const size = isPartial && count(results.length, 'case');
  return [`Run ${number}`, wording && 'your wording', size, model ?? 'smoke', time]
    .filter(Boolean)
    .join(' · ');
}

/** A run as the reports of `toolscope eval` take it. */
export function tableOf({
  file,
  url,
  startedAt,
  model,
  wording,
  unusedWording,
  results,
}: EvalRun): EvalTable & { verdict: Verdict } {
  const column = { model, wording, gaps: unusedWording, results };
  const verdict = verdictOf({ failure: failureOf(results), gaps: [] });
  return { file: file.name ?? 'evals.json', target: url, startedAt, columns: [column], verdict };
}
