import { InputError, messageOf } from '../../../core/base/errors.ts';
import type { Grading } from '../../../core/runs/lint/rule.ts';
import type { FullReport } from '../../../core/runs/export/full-report.ts';
import { RefusedTool } from '../../failure.ts';
import type { ProjectLintOptions } from '../../project-types.ts';
import { lintReport } from '../../../core/runs/lint/lint-report.ts';
import { masked, readBaseline, type TargetResult } from '../../reports/lint-result.ts';
import type { Project } from '../project.ts';

export interface LintRunOptions extends ProjectLintOptions {
  /** Adds the tools themselves and how they changed, for a format that shows those. */
  withOverview?: boolean;
}

export interface LintReport extends FullReport {
  /** A target could not be opened because of what the user gave. */
  hasWrongInput: boolean;
}

/** Lints each target or, with none, every route of the config. */
export async function lint(
  project: Project,
  specs: readonly string[],
  options: LintRunOptions,
): Promise<LintReport> {
  const { update, against, failOnGaps, signal, withOverview } = options;
  if (update && (specs.length > 0 || against !== undefined)) {
    throw new InputError(
      "--update rewrites the config's contract, so it takes no target and no --against.",
    );
  }
  const { preset = 'recommended', rules } = project.config;
  const grading: Grading = {
    preset: options.preset ?? preset,
    rules: { ...rules, ...options.rules },
    clients: options.clients ?? project.config.clients,
    exact: options.exact,
  };
  const baseline = against === undefined ? undefined : await readBaseline(against);
  const isConfigsApp = specs.length === 0;
  if (options.exact && !baseline && !(isConfigsApp && project.config.contract)) {
    throw new InputError(
      "--exact needs a contract to compare with: --against, or the config's with no target.",
    );
  }
  const targets = isConfigsApp
    ? [await (await import('./lint-app.ts')).lintApp(project, options, grading, baseline)]
    : [];
  let hasWrongInput = false;
  for (const spec of new Set(specs)) {
    // A target that cannot be opened does not stop the others.
    const result = await project
      .withSession(
        spec,
        ['page', 'module', 'file'],
        async (session) => ({
          ...(await session.audit(grading, baseline)),
          app: withOverview ? await session.manifest() : undefined,
        }),
        { signal },
      )
      .catch(async (error: unknown) => {
        hasWrongInput ||= error instanceof InputError;
        if (!(error instanceof RefusedTool)) return masked(unopened(spec, error), project.masker);
        const { lintRefusedModule } = await import('./refused-module.ts');
        const whole = await lintRefusedModule(spec, grading, baseline, project.options.loadTimeout);
        return masked(whole ?? unopened(spec, error), project.masker);
      });
    targets.push(result);
  }
  const report = lintReport(targets, grading, { failOnGaps, isConfigsApp });
  const earlier = baseline && {
    file: baseline,
    name: typeof against === 'string' ? against : 'the contract',
  };
  const overview =
    withOverview && (await import('./overview.ts')).overviewOf(project, targets, earlier);
  return { ...report, ...(await overview), hasWrongInput };
}

function unopened(spec: string, error: unknown): TargetResult {
  const failure = messageOf(error);
  if (error instanceof RefusedTool) {
    const gaps = [{ message: 'The kit refused one tool, so the others were not checked.' }];
    return {
      spec,
      kind: 'module',
      toolNames: [error.findings[0]?.tool ?? ''],
      findings: error.findings,
      gaps,
      failure,
    };
  }
  const gaps = [{ message: `The target was not checked. ${failure}` }];
  return { spec, toolNames: [], findings: [], gaps, failure };
}
