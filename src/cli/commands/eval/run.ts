import { setTimeout } from 'node:timers/promises';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { columnName } from '../../../core/runs/evals/report/table.ts';
import { STOPPED } from '../../../core/runs/evals/run/run-evals.ts';
import { kindOf } from '../../../node/open-session.ts';
import { EvalRun } from '../../../node/project/evals/eval-run.ts';
import type { Project } from '../../../node/project/project.ts';
import { withProgress } from '../../model-progress.ts';
import { errorColors, plainLine } from '../../output.ts';
import { pageFlagsOf } from '../../page-flags.ts';
import { withProject } from '../../project.ts';
import { onInterrupt } from '../../signals.ts';
import type { EvalFlags } from './flags.ts';
import { printEvals } from './print-report.ts';
import { sharedTerminal } from './terminal.ts';
import { progressReporter } from './text-report.ts';

const CRASHED = 'The command ended unexpectedly.';
const STOP_GRACE_MS = 1000;

/** With one argument, that is the file of cases, and the target is the config's app. */
export function run(
  first: string | undefined,
  second: string | undefined,
  flags: EvalFlags,
): Promise<void> {
  return withProject(flags, async (project) => {
    if (second !== undefined) return evaluate(project, first, second, flags);
    if (project.config.url && first && kindOf(first) === 'file')
      return evaluate(project, undefined, first, flags);
    throw new InputError(
      'Name a target and a file of cases: toolscope eval <target> <evals.json>. Only with a config that has a "url" may the target be left out.',
    );
  });
}

async function evaluate(
  project: Project,
  spec: string | undefined,
  path: string,
  flags: EvalFlags,
): Promise<void> {
  const terminal = sharedTerminal();
  const stopper = new AbortController();
  const write = (line: string): unknown => stopper.signal.aborted || terminal.write(line);
  const evals = await EvalRun.plan(project, spec, path, {
    ...flags,
    signal: stopper.signal,
    ask: terminal.ask,
    wrapModel: withProgress,
    onContender({ model, wording }, { entries, cases }) {
      const name = plainLine(columnName({ model: model?.name, wording }));
      if (entries.length > 1) write(errorColors.bold(`With ${name}:`));
      return progressReporter(cases.length, flags.runs, write);
    },
  });

  let owesReport = true;
  /** However the command ends, it reports once. */
  const report = async (reason: string): Promise<void> => {
    if (!owesReport) return;
    owesReport = false;
    await printEvals(evals.report(reason), flags, evals.originOf(pageFlagsOf(flags)));
  };
  const onExit = (): void => void report(CRASHED);
  process.once('exit', onExit);
  const running = evals.run();
  onInterrupt(async () => {
    stopper.abort();
    // A page that is still loading ignores the signal.
    await Promise.race([running.catch(() => {}), setTimeout(STOP_GRACE_MS)]);
    await report(STOPPED);
  });
  try {
    await running;
    await report(STOPPED);
  } catch (error) {
    if (error instanceof InputError) owesReport = false;
    await report(`${CRASHED} ${messageOf(error)}`);
    throw error;
  } finally {
    process.off('exit', onExit);
  }
}
