import { lint } from '../../../node/project/lint/lint.ts';
import type { ProjectLintOptions } from '../../../node/project-types.ts';
import { lintJson } from '../../../node/reports/lint-json.ts';
import { toText } from '../../../node/reports/lint-text.ts';
import type { TargetOptions } from '../../options.ts';
import { colors, print, printJson, printValue } from '../../output.ts';
import { conclude, withProject } from '../../project.ts';

export interface LintOptions extends TargetOptions, ProjectLintOptions {
  format: 'text' | 'json' | 'sarif';
}

export function run(specs: string[], flags: LintOptions): Promise<void> {
  return withProject(flags, async (project) => {
    const report = await lint(project, specs, flags);
    const { targets, verdict, grading } = report;
    conclude(verdict, ...targets.map(({ failure }) => failure));
    if (report.hasWrongInput) process.exitCode = 2;
    if (!targets.some(({ kind }) => kind)) return;
    if (flags.format === 'text') print(toText(targets, colors));
    else if (flags.format === 'json') printValue(lintJson(report));
    else
      printJson(await (await import('../../../node/reports/sarif.ts')).toSarif(targets, grading));
  });
}
