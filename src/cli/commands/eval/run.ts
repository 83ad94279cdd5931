import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Step } from '../../../core/agent/step.ts';
import { InputError, messageOf } from '../../../core/errors.ts';
import type { EvalCase } from '../../../core/evals/file/case.ts';
import { readCases } from '../../../core/evals/file/read-file.ts';
import { EVAL_LIMITS } from '../../../core/evals/limits.ts';
import { columnName, type Column } from '../../../core/evals/report/table.ts';
import { JOBS } from '../../../core/evals/run/jobs.ts';
import { STOPPED, Suite, type SuiteOptions } from '../../../core/evals/run/run-evals.ts';
import { RealWrites } from '../../../core/trace/real-writes.ts';
import { duration } from '../../../core/wording.ts';
import { maskWording } from '../../../core/wording/overrides.ts';
import { timeLimited } from '../../../node/deadline.ts';
import { kindOf } from '../../../node/open-session.ts';
import { readTextFile } from '../../../node/read-file.ts';
import { adviceOnGaps } from '../../../node/reports/advice.ts';
import { policyFromFlags } from '../../approval.ts';
import { configOf } from '../../config.ts';
import { commandMasker } from '../../masker.ts';
import { errorColors, plainLine, warn } from '../../output.ts';
import { onInterrupt } from '../../signals.ts';
import { withSession } from '../../with-session.ts';
import { contendersOf, type Contender } from './contenders.ts';
import type { EvalFlags } from './flags.ts';
import { freshStarts, sharingWarning, type FreshStart } from './lanes.ts';
import { printReport } from './print-report.ts';
import { sharedTerminal } from './terminal.ts';
import { progressReporter } from './text-report.ts';

const CRASHED = 'The command ended unexpectedly.';
const STOP_GRACE_MS = 1000;

type Entry = Contender & { suite: Suite; writes: RealWrites };

/** With one argument, that is the file of cases, and the target is the config's app. */
export async function run(
  first: string | undefined,
  second: string | undefined,
  flags: EvalFlags,
): Promise<void> {
  if (second !== undefined) return evaluate(first!, second, flags);
  const { url } = await configOf(flags);
  if (url && first && kindOf(first) === 'file')
    return evaluate(url, first, { failOnGaps: true, ...flags });
  throw new InputError(
    'Name a target and a file of cases: toolscope eval <target> <evals.json>. Only with a config that has a "url" may the target be left out.',
  );
}

async function evaluate(spec: string, path: string, flags: EvalFlags): Promise<void> {
  const fileName = path === '-' ? 'stdin' : path;
  const cases = chosen(readCases(await readTextFile(path), fileName), flags.case);
  const terminal = sharedTerminal();
  const policy = policyFromFlags(flags, terminal.ask);
  const entries = (await contendersOf(flags)).map((contender): Entry => ({
    ...contender,
    suite: new Suite(cases, flags.runs, commandMasker),
    writes: new RealWrites(),
  }));

  const stopper = new AbortController();
  const { signal } = stopper;
  const { concurrency, debuggingTools, maxSteps } = flags;
  const jobs = timeLimited(JOBS, EVAL_LIMITS.matchMs);
  const options = { policy, concurrency, debuggingTools, isMocked: false, jobs, signal };
  /** One contender after another, since a local server would swap their models in and out. */
  const runAll = async (
    own: Partial<Omit<SuiteOptions, 'fresh'>> & { fresh: FreshStart },
    write: (line: string) => void,
  ): Promise<void> => {
    for (const { suite, model, wording, writes } of entries) {
      const name = plainLine(columnName({ model: model?.name, wording }));
      if (entries.length > 1) write(errorColors.bold(`With ${name}:`));
      const agent = model && { model, maxSteps, onStep: reportRetry };
      const onProgress = progressReporter(cases.length, flags.runs, write);
      const fresh: SuiteOptions['fresh'] = (evalCase, lane) => own.fresh(evalCase, lane, writes);
      await suite.run({ ...options, ...own, fresh, agent, onProgress });
    }
  };

  const facts = { file: basename(fileName), startedAt: Date.now(), sharesStorage: false };
  let running: Promise<unknown> | undefined;
  let owesReport = true;
  /** However the command ends, it reports once. `reason` goes to the cases that did not finish. */
  const report = (reason: string): void => {
    if (!owesReport) return;
    owesReport = false;
    const columns = entries.map((entry) => columnOf(entry, reason));
    printReport({ ...facts, target: commandMasker.text(spec), columns }, flags);
  };
  process.once('exit', () => report(CRASHED));
  onInterrupt(async () => {
    stopper.abort();
    // A page that is still loading ignores the signal.
    await Promise.race([running, setTimeout(STOP_GRACE_MS)]);
    report(STOPPED);
  });

  // The target's own page is not loaded for a case that starts elsewhere.
  const load = kindOf(spec) !== 'page' || cases[0]!.url === undefined;
  try {
    await withSession(spec, { ...flags, load }, ['page', 'module', 'file'], async (session) => {
      const sharing = sharingWarning(session, flags);
      if (sharing) warn(sharing);
      facts.sharesStorage = sharing !== undefined;
      if (session.kind !== 'page' && cases.some(({ url }) => url !== undefined)) {
        warn(`${spec} has no pages, so the url of a case is not used.`);
      }
      const own = {
        // Nothing runs, so there is nothing to approve.
        ...(session.kind === 'file' && { isMocked: true, policy: async () => true as const }),
        closedMessage: session.kind === 'module' ? 'The module’s process ended.' : undefined,
        fresh: freshStarts(session, flags, load),
      };
      running = runAll(own, (line) => signal.aborted || terminal.write(line));
      await running;
      report(STOPPED);
      for (const advice of adviceOnGaps(session.host.frames())) warn(advice);
    });
  } catch (error) {
    if (error instanceof InputError) owesReport = false;
    // A target that does not open fails every case, and CI still needs a report.
    else if (!running && !signal.aborted)
      await runAll({ fresh: () => Promise.reject(error) }, () => {});
    report(`${CRASHED} ${messageOf(error)}`);
    throw error;
  }
}

function chosen(cases: EvalCase[], text = ''): EvalCase[] {
  const found = cases.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  if (found.length === 0) throw new InputError(`No case has "${text}" in its name.`);
  return found;
}

function columnOf({ suite, model, wording, baseline, writes }: Entry, reason: string): Column {
  return {
    model: commandMasker.text(model?.name),
    wording: wording && maskWording(wording, commandMasker),
    results: suite.results(reason),
    gaps: commandMasker.value(model?.unused?.()),
    baseline,
    writes: writes.list(commandMasker),
  };
}

function reportRetry({ retry }: Step): void {
  if (retry) warn(`${retry.reason} Trying again in ${duration(retry.waitMs)}.`);
}
