import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWrites } from '../../../core/agent/consent.ts';
import { CHECK_LIMITS } from '../../../core/runs/check/options.ts';
import { REPORT_FOLDER } from '../../../core/runs/config/file-names.ts';
import { describeChanges } from '../../../core/runs/export/contract-changes.ts';
import { toReportFile, type FullReport } from '../../../core/runs/export/full-report.ts';
import { toHtml } from '../../../core/runs/export/html.ts';
import { toMarkdown } from '../../../core/runs/export/markdown.ts';
import { failuresIn } from '../../../core/runs/report/report.ts';
import { toText } from '../../../core/runs/report/text.ts';
import { fileText } from '../../../core/secrets/file-text.ts';
import { asWritten } from '../../../core/secrets/masked.ts';
import { ci } from '../../../node/project/ci/ci.ts';
import { toAnnotations } from '../../../node/reports/github.ts';
import { writeWhole } from '../../../node/write-file.ts';
import { progressLine } from '../../check-progress.ts';
import { commandMasker } from '../../masker.ts';
import type { ApprovalOptions, GapsOptions, TargetOptions } from '../../options.ts';
import { colors, errorColors, plainLine, print, printCommands, report } from '../../output.ts';
import { pageFlagsOf } from '../../page-flags.ts';
import { conclude, withProject } from '../../project.ts';
import { onInterrupt } from '../../signals.ts';

export interface CiFlags extends TargetOptions, ApprovalOptions, GapsOptions {
  base?: string;
  out: string;
}

const FILES = { html: 'report.html', json: 'report.json', markdown: 'summary.md' };

export function run(flags: CiFlags): Promise<void> {
  const { base, out, yes, allowIrreversible, failOnGaps } = flags;
  const stopper = new AbortController();
  const progress = progressLine();
  const say = (line: string): void => (progress.clear(), report(plainLine(line)));
  return withProject(flags, (project) => {
    const reporting = ci(project, {
      base,
      yes,
      allowIrreversible,
      failOnGaps,
      repeatFlags: pageFlagsOf({ ...flags, waitFor: undefined }),
      signal: stopper.signal,
      onProgress: progress.show,
      onWrites: (names) => say(describeWrites(names, CHECK_LIMITS.writeCalls)),
      onStep(name, result) {
        progress.clear();
        const mark =
          result?.verdict === 'pass' ? errorColors.green('pass') : errorColors.red('FAIL');
        report(
          result
            ? `${mark} ${name}: ${plainLine(result.summary)}`
            : errorColors.dim(`Running ${name}…`),
        );
      },
    }).then((result) => publish(result, out));
    onInterrupt(() => (stopper.abort(), reporting));
    return reporting;
  });
}

async function publish(result: FullReport, out: string): Promise<void> {
  const { changes, verdict } = result;
  print(`\n${toText(result, colors)}`);
  if (changes) print(`From ${plainLine(changes.against)}: ${describeChanges(changes)}`);
  conclude(verdict, ...failuresIn(result));
  const summary = commandMasker.output(`${toMarkdown(result)}\n`);
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  if (GITHUB_ACTIONS) printCommands(await toAnnotations(result));
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, summary);
  writeWhole(join(out, FILES.html), toHtml(result, commandMasker));
  writeWhole(join(out, FILES.json), fileText(commandMasker, toReportFile(result)));
  writeWhole(join(out, FILES.markdown), summary);
  if (out === REPORT_FOLDER) writeWhole(join(out, '.gitignore'), asWritten('*\n'));
  const word = verdict === 'pass' ? colors.green('Passed.') : colors.red('Failed.');
  print(`${colors.bold(word)} The report is ${plainLine(join(out, FILES.html))}`);
}
