import { checkFlags, describeWrites } from '../../core/agent/consent.ts';
import { CHECK_LIMITS } from '../../core/runs/check/options.ts';
import type { Report } from '../../core/runs/report/report.ts';
import { withVerdict } from '../../core/runs/report/verdict.ts';
import { checkReport } from '../reports/check-report.ts';
import { checkSession, SessionCheck, type SessionCheckOptions } from '../session-check.ts';
import type { CheckResult } from '../types.ts';
import type { Project } from './project.ts';

export interface ProjectCheckOptions extends SessionCheckOptions {
  /** The target is open. From now on, `signal` ends the check with a report of what it has found. */
  onStart?: () => void;
}

/** Checks a target or, with none, every route of the config. */
export async function check(
  project: Project,
  spec: string | undefined,
  given: ProjectCheckOptions,
): Promise<{ result: CheckResult; report: Report }> {
  checkFlags(given);
  const { config, masker } = project;
  const rules = { ...config.rules, ...given.rules };
  const options: SessionCheckOptions = {
    givenInputs: typeof given.inputs === 'object' ? undefined : config.inputs,
    usersBrowser: project.options.cdp !== undefined,
    onWrites: (names) => project.options.onNotice?.(describeWrites(names, CHECK_LIMITS.writeCalls)),
    ...given,
    rules,
    accept: { ...config.accept, ...given.accept } as SessionCheckOptions['accept'],
    exclude: [...(config.exclude ?? []), ...(given.exclude ?? [])],
  };
  const { failOnGaps, onStart } = given;
  if (spec !== undefined) {
    const result = await project.withSession(
      spec,
      ['page', 'module'],
      (session) => (onStart?.(), checkSession(session, options, {})),
    );
    return { result, report: checkReport(result, { spec: masker.text(spec) }, options) };
  }
  const [{ configuredApp, withApp }, { checkRoutes }] = await Promise.all([
    import('./app.ts'),
    import('./check-routes.ts'),
  ]);
  const target = await configuredApp(project);
  const run = new SessionCheck(options);
  const failure = await withApp(project, { url: target.url, writes: run.writes }, (app) => {
    onStart?.();
    return checkRoutes(run, app, target, options, masker);
  });
  const result = withVerdict(
    { ...run.result(masker), failure },
    { failOnGaps, isConfigsApp: true },
  );
  const contractFile = target.contract && config.contract;
  return {
    result,
    report: checkReport(result, { spec: masker.text(target.url), failure, contractFile }, options),
  };
}

/** The JSON of `toolscope check`. */
export function checkJson({ verdict, findings, gaps, seed, tools, writes }: CheckResult): object {
  return { version: 1, verdict, findings, ...(gaps.length > 0 && { gaps }), seed, tools, writes };
}
