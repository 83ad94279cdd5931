import { lint } from '../../../node/project/lint/lint.ts';
import type { ProjectLintOptions } from '../../../node/project-types.ts';
import { lintJson } from '../../../node/reports/lint-json.ts';
import type { Format, TargetOptions } from '../../options.ts';
import { printValue } from '../../output.ts';
import { printReport } from '../../print-report.ts';
import { withProject } from '../../project.ts';

export interface LintOptions extends TargetOptions, ProjectLintOptions {
  format: Format;
  client?: string[];
}

export function run(specs: string[], flags: LintOptions): Promise<void> {
  return withProject(flags, async (project) => {
    const withOverview = flags.format === 'markdown' || flags.format === 'html';
    const report = await lint(project, specs, { ...flags, clients: flags.client, withOverview });
    await printReport(report, flags.format, { json: () => printValue(lintJson(report)) });
    if (report.hasWrongInput) process.exitCode = 2;
  });
}
