import { basename } from 'node:path';
import type { Step } from '../../../core/agent/step.ts';
import { InputError } from '../../../core/errors.ts';
import type { EvalCase } from '../../../core/evals/case.ts';
import { JOBS, type RunJob } from '../../../core/evals/jobs.ts';
import { jsonReport } from '../../../core/evals/json-report.ts';
import { junitReport } from '../../../core/evals/junit-report.ts';
import { EVAL_LIMITS } from '../../../core/evals/limits.ts';
import { mockHost } from '../../../core/evals/mock-host.ts';
import { readCases } from '../../../core/evals/read-file.ts';
import { totalsOf, type CaseResult } from '../../../core/evals/report.ts';
import { runEvals, type EvalOptions } from '../../../core/evals/run-evals.ts';
import { LIMITS } from '../../../core/limits.ts';
import { duration } from '../../../core/wording.ts';
import { policyFromFlags, terminalPolicy } from '../../approval.ts';
import { withDeadline } from '../../deadline.ts';
import { modelFrom } from '../../model-options.ts';
import { print, printJson, warn } from '../../output.ts';
import { createPipeline } from '../../pipeline.ts';
import { readTextFile } from '../../read-file.ts';
import type { Target } from '../../target/target.ts';
import { withTarget } from '../../target/with-target.ts';
import type { EvalFlags } from './command.ts';
import { progressReporter, textReport } from './text-report.ts';

const runJob: RunJob = async (name, ...args) =>
  withDeadline(EVAL_LIMITS.matchMs, () => Reflect.apply(JOBS[name], undefined, args) as never);

export async function run(spec: string, path: string, flags: EvalFlags): Promise<void> {
  const fileName = path === '-' ? 'stdin' : path;
  const cases = chosen(readCases(await readTextFile(path), fileName), flags.case);
  const policy = policyFromFlags(flags, terminalPolicy());
  const agent = flags.smoke
    ? undefined
    : { model: await modelFrom(flags), maxSteps: flags.maxSteps, onStep: reportRetry };

  const results = await withTarget(spec, flags, ['page', 'module', 'file'], (target) => {
    const isMocked = target.kind === 'file';
    return runEvals(cases, {
      runs: flags.runs,
      agent,
      // Nothing runs, so there is nothing to approve.
      policy: isMocked ? async () => true : policy,
      isMocked,
      runJob,
      signal: new AbortController().signal,
      fresh: freshStarts(target, flags),
      onProgress: progressReporter(cases.length, flags.runs),
    });
  });
  printReport(results, flags.format, basename(fileName));
  if (totalsOf(results).failed > 0) process.exitCode = 1;
}

function chosen(cases: EvalCase[], text = ''): EvalCase[] {
  const found = cases.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  if (found.length === 0) throw new InputError(`No case has "${text}" in its name.`);
  return found;
}

function freshStarts(target: Target, { smoke = false, timeout }: EvalFlags): EvalOptions['fresh'] {
  let isUsed = false;
  return async (evalCase) => {
    const opened = isUsed ? await target.fresh() : target.host;
    isUsed = true;
    const host = target.kind === 'file' ? mockHost(opened, evalCase, smoke) : opened;
    return createPipeline({ host, timeoutMs: () => timeout ?? LIMITS.callTimeoutMs });
  };
}

function reportRetry({ retry }: Step): void {
  if (retry) warn(`${retry.reason} Trying again in ${duration(retry.waitMs)}.`);
}

function printReport(results: CaseResult[], format: EvalFlags['format'], suite: string): void {
  if (format === 'json') printJson(jsonReport(results));
  else if (format === 'junit') print(junitReport(results, suite));
  else
    print(
      textReport(results, { width: process.stdout.columns || 100, isBrief: process.stdout.isTTY }),
    );
}
