import { describeWrites } from '../../../core/agent/consent.ts';
import { CHECK_LIMITS } from '../../../core/runs/check/options.ts';
import { check, checkJson } from '../../../node/project/check.ts';
import { plainLine, printValue, report } from '../../output.ts';
import { printReport } from '../../print-report.ts';
import { withProject } from '../../project.ts';
import { onInterrupt } from '../../signals.ts';
import { pageFlagsOf } from '../../page-flags.ts';
import type { CheckFlags } from './flags.ts';
import { progressLine } from '../../check-progress.ts';

export function run(spec: string | undefined, flags: CheckFlags): Promise<void> {
  const { tool, yes, allowIrreversible, seed, inputs, timeout, exclude, failOnGaps } = flags;
  const stopper = new AbortController();
  const progress = progressLine();
  return withProject(flags, (project) => {
    const reporting: Promise<void> = check(project, spec, {
      tool,
      yes,
      allowIrreversible,
      seed,
      inputs,
      timeout,
      exclude,
      failOnGaps,
      repeatFlags: pageFlagsOf(spec === undefined ? { ...flags, waitFor: undefined } : flags),
      signal: stopper.signal,
      onProgress: progress.show,
      onWrites(names) {
        progress.clear();
        report(plainLine(describeWrites(names, CHECK_LIMITS.writeCalls)));
      },
      // Ctrl+C too gives what has been found.
      onStart: () => onInterrupt(() => (stopper.abort(), reporting)),
    })
      .finally(progress.clear)
      .then(({ report: checked, result }) =>
        printReport(checked, flags.format, { json: () => printValue(checkJson(result)) }),
      );
    return reporting;
  });
}
