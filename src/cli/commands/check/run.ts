import { describeWrites } from '../../../core/agent/consent.ts';
import { CHECK_LIMITS } from '../../../core/runs/check/options.ts';
import { check, checkJson, type CheckReport } from '../../../node/project/check.ts';
import { toCheckText } from '../../../node/reports/check-text.ts';
import { colors, plainLine, print, printJson, printValue, report } from '../../output.ts';
import { conclude, withProject } from '../../project.ts';
import { reportWrites } from '../../real-writes.ts';
import { onInterrupt } from '../../signals.ts';
import { pageFlagsOf, type CheckFlags } from './flags.ts';
import { progressLine } from './progress.ts';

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
      .then((checked) => printReport(checked, flags.format));
    return reporting;
  });
}

async function printReport(checked: CheckReport, format: CheckFlags['format']): Promise<void> {
  conclude(checked.verdict, checked.failure);
  if (format === 'text') return print(toCheckText(checked, colors));
  if (format === 'json') return printValue(checkJson(checked));
  if (format === 'sarif')
    printJson(await (await import('../../../node/reports/sarif.ts')).checkSarif(checked));
  else print((await import('../../../node/reports/check-junit.ts')).toJunit(checked, checked.spec));
  reportWrites(checked.writes);
}
