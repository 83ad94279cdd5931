import { checkFlags, describeWrites } from '../../../core/agent/consent.ts';
import { CHECK_LIMITS } from '../../../core/check/options.ts';
import { checkSession, type SessionCheckOptions } from '../../../node/session-check.ts';
import { configOf } from '../../config.ts';
import { errorColors, plain, plainLine, report } from '../../output.ts';
import { onInterrupt } from '../../signals.ts';
import { withSession } from '../../with-session.ts';
import { pageFlagsOf, type CheckFlags } from './flags.ts';
import { progressLine } from './progress.ts';
import { printReport, type Checked } from './reports.ts';

export async function run(spec: string | undefined, flags: CheckFlags): Promise<void> {
  checkFlags(flags);
  const { rules, accept, exclude = [], inputs: givenInputs } = await configOf(flags);
  const { tool, yes, allowIrreversible, seed, inputs, timeout } = flags;
  const stopper = new AbortController();
  const progress = progressLine();
  const options: SessionCheckOptions = {
    tool,
    yes,
    allowIrreversible,
    seed,
    inputs,
    timeout,
    accept,
    rules,
    givenInputs,
    exclude: [...exclude, ...(flags.exclude ?? [])],
    usersBrowser: flags.cdp !== undefined,
    repeatFlags: pageFlagsOf(spec === undefined ? { ...flags, waitFor: undefined } : flags),
    signal: stopper.signal,
    onProgress: progress.show,
    onWrites(names) {
      progress.clear();
      report(plainLine(describeWrites(names, CHECK_LIMITS.writeCalls)));
    },
  };

  /** Reports while the browser is still open, so that Ctrl+C too gives what has been found. */
  async function reportOn(checking: Promise<Checked>): Promise<void> {
    const reporting = checking.finally(progress.clear).then(async (checked) => {
      if (checked.failure) report(`${errorColors.red('error:')} ${plain(checked.failure)}`);
      process.exitCode = fails(checked, flags.failOnGaps, spec === undefined) ? 1 : 0;
      await printReport(checked, flags.format, rules);
    });
    const forget = onInterrupt(() => {
      stopper.abort();
      return reporting;
    });
    await reporting.finally(forget);
  }

  if (spec === undefined) {
    return (await import('./check-app.ts')).checkApp(flags, options, reportOn);
  }
  await withSession(spec, flags, ['page', 'module'], (session) =>
    reportOn(checkSession(session, options, {}).then((result) => ({ ...result, spec }))),
  );
}

/** A gap that the flags chose, such as a write without `--yes`, fails only if that is asked for. */
function fails(
  { failure, findings, gaps }: Checked,
  failOnGaps: boolean | undefined,
  isConfigsApp: boolean,
): boolean {
  if (failure !== undefined || findings.some(({ severity }) => severity === 'error')) return true;
  return gaps.some(({ intended }) => failOnGaps ?? (isConfigsApp && !intended));
}
