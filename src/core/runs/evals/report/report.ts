import type { Usage } from '../../../agent/model.ts';
import type { Outcome } from '../../../calls/record.ts';
import type { Gap } from '../../../tools/gaps.ts';
import { count } from '../../../base/text.ts';
import { rateText } from './rate.ts';
import { sumOf, type Tally } from './statistics.ts';

export type Status = 'passed' | 'failed' | 'skipped';

/** Why a run failed. Only `wrong` says anything about the model or the tools' descriptions. */
export type Cause = 'wrong' | 'provider' | 'denied' | 'page' | 'case';

export const CAUSE_LABELS: Record<Cause, string> = {
  wrong: 'not as expected',
  provider: 'provider failed',
  denied: 'not approved',
  page: 'page failed',
  case: 'cannot be run',
};

/** Its arguments and result are JSON text, which is cut short where it is long. */
export interface ShownCall {
  functionName: string;
  arguments?: string;
  result?: string;
}

/** How a call ended. Each flag is there only where it holds. */
export interface ActualCall extends ShownCall {
  outcome: Outcome;
  error?: string;
  /** The call never reached its tool. */
  sent?: false;
  /** The call was sent and got no answer. */
  mayHaveActed?: true;
  dryRun?: true;
  rehearsed?: true;
  /** A form was filled in, but not submitted. */
  unsubmitted?: true;
}

/** An expected call beside the call that was made. */
export interface Row {
  expected?: ShownCall;
  actual?: ActualCall;
  /** Empty where the call is as expected. */
  faults: string[];
}

export interface Verdict {
  status: Status;
  cause?: Cause;
  /** Why it was skipped, or failed for another cause than `wrong`. */
  message?: string;
  rows: Row[];
  /** The model's final answer. */
  answer?: string;
  /** What may be missing from the page's list of tools, or from the case. */
  gaps?: Gap[];
  /** The whole run was cut short before this one ended. The message says how. */
  stopped?: true;
  /** It failed because a password is missing. Repeating it could lock an account. */
  lacksPassword?: true;
  /** The tokens of all its model requests, where the provider counted them. */
  usage?: Usage;
  /** How long the model took over its replies. */
  modelMs?: number;
}

/** One run of one case. */
export interface Trial extends Verdict {
  durationMs: number;
}

export interface CaseResult {
  name: string;
  trials: Trial[];
}

export interface Score {
  /** A case passes if each of its runs did, and none was cut short. */
  status: Status;
  cause?: Cause;
  passes: number;
  /** The runs that passed or were wrong: a provider's failure lowers no pass rate. */
  scored: number;
}

export interface Totals extends Record<Status, number> {
  /** The failed cases that never gave a wrong answer, but could not be judged. */
  errors: number;
}

export function failure(cause: Cause, message: string, rows: Row[] = []): Verdict {
  return { status: 'failed', cause, message, rows };
}

export function skipped(message: string): Verdict {
  return { status: 'skipped', message, rows: [] };
}

export function judged(rows: Row[]): Verdict {
  const isWrong = rows.some(({ faults }) => faults.length > 0);
  return isWrong ? { status: 'failed', cause: 'wrong', rows } : { status: 'passed', rows };
}

export function scoreOf({ trials }: CaseResult): Score {
  const passes = trials.filter(({ status }) => status === 'passed').length;
  const wrong = trials.filter(({ cause }) => cause === 'wrong').length;
  const cause = wrong > 0 ? 'wrong' : trials.find((trial) => trial.cause)?.cause;
  const status = cause ? 'failed' : passes > 0 && !wasStopped({ trials }) ? 'passed' : 'skipped';
  return { status, cause, passes, scored: passes + wrong };
}

export function wasStopped({ trials }: Pick<CaseResult, 'trials'>): boolean {
  return trials.some(({ stopped }) => stopped);
}

/** Says that the run was cut short, if it was. */
export function cutShortOf(results: readonly CaseResult[]): string | undefined {
  const unfinished = results.filter(wasStopped).length;
  if (unfinished === 0) return undefined;
  return `The run was cut short: ${unfinished} of ${count(results.length, 'case')} did not finish.`;
}

/** Why a run of these cases fails, if it does. */
export function failureOf(results: readonly CaseResult[]): string | undefined {
  const { failed } = totalsOf(results);
  return cutShortOf(results) ?? (failed > 0 ? `${count(failed, 'case')} failed.` : undefined);
}

export function gapsIn(results: readonly CaseResult[]): Gap[] {
  return distinctGaps(results.flatMap(({ trials }) => trials.flatMap(({ gaps = [] }) => gaps)));
}

export function distinctGaps(gaps: readonly Gap[]): Gap[] {
  return [...new Map(gaps.map((gap) => [gap.message, gap])).values()];
}

export function passRate({ passes, scored }: Tally): number | undefined {
  return scored > 0 ? passes / scored : undefined;
}

/** The runs of all the cases together. */
export function tallyOf(results: readonly CaseResult[]): Tally {
  return sumOf(results.map(scoreOf));
}

export function totalsOf(results: readonly CaseResult[]): Totals {
  const totals = { passed: 0, failed: 0, skipped: 0, errors: 0 };
  for (const { status, cause } of results.map(scoreOf)) {
    totals[status]++;
    if (cause && cause !== 'wrong') totals.errors++;
  }
  return totals;
}

export function callText({ functionName, arguments: args }: ShownCall): string {
  return `${functionName}(${args ?? '…'})`;
}

/** By default, a case that could not be judged counts as failed, as it does for the verdict. */
export function summaryOf(results: readonly CaseResult[], { unjudgedApart = false } = {}): string {
  const { passed, failed, skipped, errors } = totalsOf(results);
  const scores = results.map(scoreOf);
  const causes = Object.entries(CAUSE_LABELS).flatMap(([cause, label]) => {
    const amount = scores.filter((score) => score.cause === cause).length;
    return amount > 0 && !(unjudgedApart && cause === 'wrong') ? `${label}: ${amount}` : [];
  });
  const why = errors > 0 ? ` (${causes.join(', ')})` : '';
  const failures =
    unjudgedApart && errors > 0
      ? `${failed - errors} failed, ${errors} not judged${why}`
      : `${failed} failed${why}`;
  const cases = `${count(results.length, 'case')}: ${passed} passed, ${failures}, ${skipped} skipped.`;
  if (results.every(({ trials }) => trials.length <= 1)) return cases;
  const tally = sumOf(scores);
  const rate = tally.scored > 0 ? `: ${rateText(tally)}` : '';
  return `${cases} ${tally.passes} of ${count(tally.scored, 'run')} passed${rate}.`;
}

/** The different ways in which a case's runs went, failures first, and how often each. */
export function distinctTrials({ trials }: CaseResult): { trial: Trial; amount: number }[] {
  const ways = new Map<string, { trial: Trial; amount: number }>();
  for (const trial of trials) {
    const calls = trial.rows.map(({ actual, faults }) => [
      actual && callText(actual),
      actual?.outcome,
      faults,
    ]);
    const way = JSON.stringify([trial.status, trial.message, trial.gaps, calls]);
    ways.set(way, { trial, amount: (ways.get(way)?.amount ?? 0) + 1 });
  }
  return [...ways.values()].sort((a, b) => Number(!a.trial.cause) - Number(!b.trial.cause));
}

/** What a reader must know about a call that is as expected: it failed, or it did not take effect. */
export function warningOf({ expected, actual, faults }: Row): string | undefined {
  if (!actual || faults.length > 0) return undefined;
  const { functionName, outcome, error } = actual;
  if (actual.unsubmitted) return `The form of ${functionName} was filled in, but not submitted.`;
  if (actual.rehearsed) return `${functionName} was only rehearsed.`;
  if (outcome !== 'ok' && expected?.result === undefined) {
    return `${functionName} failed (${outcome}): ${error}`;
  }
  return actual.dryRun && `${functionName} was only a dry run.`;
}

/** Whether a run has more to say than that it passed. */
export function needsLook({ status, rows }: Trial): boolean {
  return status !== 'passed' || rows.some((row) => warningOf(row) !== undefined);
}

/** The row's two calls as text, each with its result if the case expects one. */
export function sidesOf({ expected, actual }: Row): [expected: string, actual: string] {
  const show = (call?: ShownCall): string =>
    call
      ? callText(call) + (expected?.result === undefined ? '' : ` → ${call.result}`)
      : '(no call)';
  return [show(expected), show(actual)];
}

/** "4/5", or why no run was judged. */
export function scoreText(result: CaseResult): string {
  const { passes, scored, cause } = scoreOf(result);
  if (scored > 0) return `${passes}/${scored}`;
  return cause ? CAUSE_LABELS[cause] : wasStopped(result) ? 'cut short' : 'skipped';
}

/** What a score leaves out: the runs that were not judged, beside some that were. */
export function unjudgedText(result: CaseResult): string {
  const { scored } = scoreOf(result);
  const others = result.trials.length - scored;
  if (scored === 0 || others === 0) return '';
  return wasStopped(result) ? 'cut short' : `${others} not judged`;
}

/** All caveats on a case's verdict, without duplicates. */
export function warningsOf(result: CaseResult): string[] {
  const ofCalls = result.trials.flatMap(({ rows }) => rows.flatMap((row) => warningOf(row) ?? []));
  return [...new Set(ofCalls), ...gapsIn([result]).map(({ message }) => message)];
}
