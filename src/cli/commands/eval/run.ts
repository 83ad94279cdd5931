import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Step } from '../../../core/agent/step.ts';
import { InputError, messageOf } from '../../../core/errors.ts';
import type { EvalCase } from '../../../core/evals/file/case.ts';
import { JOBS } from '../../../core/evals/run/jobs.ts';
import { jsonReport } from '../../../core/evals/report/json-report.ts';
import { junitReport } from '../../../core/evals/report/junit-report.ts';
import { EVAL_LIMITS } from '../../../core/evals/limits.ts';
import { mockHost } from '../../../core/evals/run/mock-host.ts';
import { readCases } from '../../../core/evals/file/read-file.ts';
import {
  cutShortOf,
  gapsIn,
  totalsOf,
  type CaseResult,
} from '../../../core/evals/report/report.ts';
import { STOPPED, Suite, type SuiteOptions } from '../../../core/evals/run/run-evals.ts';
import { LIMITS } from '../../../core/limits.ts';
import { duration } from '../../../core/wording.ts';
import { policyFromFlags, terminalPolicy } from '../../approval.ts';
import { onInterrupt } from '../../signals.ts';
import { timeLimited } from '../../../node/deadline.ts';
import { adviceOnGaps } from '../../../node/reports/advice.ts';
import { commandMasker } from '../../masker.ts';
import { modelFrom, type ModelOptions } from '../../model-options.ts';
import type { ApprovalOptions, GapsOptions, TargetOptions } from '../../options.ts';
import { print, printJson, warn } from '../../output.ts';
import { readTextFile } from '../../../node/read-file.ts';
import type { Session } from '../../../node/session.ts';
import { withSession } from '../../with-session.ts';
import { progressReporter, textReport } from './text-report.ts';

const CRASHED = 'The command ended unexpectedly.';
const STOP_GRACE_MS = 1000;

export interface EvalFlags extends TargetOptions, ModelOptions, ApprovalOptions, GapsOptions {
  smoke?: boolean;
  runs: number;
  format: 'text' | 'json' | 'junit';
  case?: string;
  maxSteps?: number;
  timeout?: number;
}

export async function run(spec: string, path: string, flags: EvalFlags): Promise<void> {
  const fileName = path === '-' ? 'stdin' : path;
  const cases = chosen(readCases(await readTextFile(path), fileName), flags.case);
  const policy = policyFromFlags(flags, terminalPolicy());
  const agent = flags.smoke
    ? undefined
    : { model: await modelFrom(flags), maxSteps: flags.maxSteps, onStep: reportRetry };

  const suite = new Suite(cases, flags.runs, commandMasker);
  const stopper = new AbortController();
  const options = {
    agent,
    policy,
    debuggingTools: flags.debuggingTools,
    isMocked: false,
    jobs: timeLimited(JOBS, EVAL_LIMITS.matchMs),
    signal: stopper.signal,
  };
  let running: Promise<unknown> | undefined;
  let owesReport = true;
  /** However the command ends, it reports once. `reason` goes to the cases that did not finish. */
  const report = (reason: string): void => {
    if (owesReport) printReport(suite.results(reason), flags, basename(fileName));
    owesReport = false;
  };
  process.once('exit', () => report(CRASHED));
  onInterrupt(async () => {
    stopper.abort();
    // A page that is still loading ignores the signal.
    await Promise.race([running, setTimeout(STOP_GRACE_MS)]);
    report(STOPPED);
  });

  try {
    await withSession(spec, flags, ['page', 'module', 'file'], async (session) => {
      if (flags.cdp !== undefined && session.sharesStorage) {
        warn('With --cdp, storage is shared with your own tabs, and is not cleared between cases.');
      }
      const onProgress = progressReporter(cases.length, flags.runs);
      running = suite.run({
        ...options,
        // Nothing runs, so there is nothing to approve.
        ...(session.kind === 'file' && { isMocked: true, policy: async () => true }),
        closedMessage: session.kind === 'module' ? 'The module’s process ended.' : undefined,
        fresh: freshStarts(session, flags),
        onProgress: (...progress) => stopper.signal.aborted || onProgress(...progress),
      });
      await running;
      report(STOPPED);
      for (const advice of adviceOnGaps(session.host.frames())) warn(advice);
    });
  } catch (error) {
    if (error instanceof InputError) owesReport = false;
    // A target that does not open fails every case, and CI still needs a report.
    else if (!running && !stopper.signal.aborted) {
      await suite.run({ ...options, fresh: () => Promise.reject(error) });
    }
    report(`${CRASHED} ${messageOf(error)}`);
    throw error;
  }
}

function chosen(cases: EvalCase[], text = ''): EvalCase[] {
  const found = cases.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  if (found.length === 0) throw new InputError(`No case has "${text}" in its name.`);
  return found;
}

function freshStarts(
  session: Session,
  { smoke = false, timeout }: EvalFlags,
): SuiteOptions['fresh'] {
  let isUsed = false;
  return async (evalCase) => {
    if (isUsed) await session.restart();
    isUsed = true;
    const host = session.kind === 'file' ? mockHost(session.host, evalCase, smoke) : session.host;
    return session.pipeline({ host, timeoutMs: () => timeout ?? LIMITS.callTimeoutMs });
  };
}

function reportRetry({ retry }: Step): void {
  if (retry) warn(`${retry.reason} Trying again in ${duration(retry.waitMs)}.`);
}

function printReport(results: CaseResult[], { format, failOnGaps }: EvalFlags, name: string): void {
  const layout = { width: process.stdout.columns || 100, isBrief: process.stdout.isTTY };
  if (format === 'json') printJson(jsonReport(results));
  else print(format === 'junit' ? junitReport(results, name) : textReport(results, layout));
  const hasFailed = totalsOf(results).failed > 0 || cutShortOf(results) !== undefined;
  if (hasFailed || (failOnGaps && gapsIn(results).length > 0)) process.exitCode ||= 1;
}
