import { shortHash } from '../../../../core/calls/schema-hash.ts';
import { exactText } from '../../../../core/evals/exact.ts';
import { EVAL_LIMITS } from '../../../../core/evals/limits.ts';
import type { CaseEntry } from '../../../../core/evals/read-file.ts';
import type { CaseResult } from '../../../../core/evals/report.ts';
import type { StoredFormat } from '../../../stored.ts';

export interface KeptResult extends CaseResult {
  /** Of the case as it was run, to tell whether it has been edited since. */
  fingerprint: string;
}

export interface SeenTool {
  name: string;
  description: string;
  schemaHash: string;
}

export interface EvalRun {
  id: string;
  number: number;
  /** Milliseconds since the epoch. */
  startedAt: number;
  url: string;
  /** Absent for a smoke run. */
  model?: string;
  tools: SeenTool[];
  results: KeptResult[];
  /** Its calls were past the size limit, so only its scores are kept. */
  isTrimmed?: boolean;
}

export const RUN_HISTORY: StoredFormat<{ runs: EvalRun[] }> = {
  key: 'eval-runs',
  version: 1,
  initial: { runs: [] },
};

export function fingerprintOf(entry: CaseEntry): string {
  return shortHash(exactText(entry));
}

/** Puts a run first, in place of its earlier state. The oldest go until the rest are in bounds. */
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
    trials: result.trials.map(({ status, cause, durationMs }) => ({
      status,
      cause,
      durationMs,
      rows: [],
    })),
  }));
  return { ...run, results, isTrimmed: true };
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
    .flatMap((run) => run.results.map((result) => ({ run, result })));
  const byFingerprint = new Map(oldestFirst.map((each) => [each.result.fingerprint, each]));
  const byName = new Map(oldestFirst.map((each) => [each.result.name, each]));
  return entries.map((entry) => {
    const current = byFingerprint.get(fingerprintOf(entry));
    const found = current ?? byName.get(entry.name);
    return found && { ...found, isStale: !current };
  });
}

export function labelOf({ number, model, startedAt }: EvalRun): string {
  const time = new Date(startedAt).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' });
  return `Run ${number} · ${model ?? 'smoke'} · ${time}`;
}
