import { describeWrites } from '../../core/agent/consent.ts';
import { CHECK_LIMITS } from '../../core/runs/check/options.ts';
import { withBareLocation } from '../../core/runs/report/finding.ts';
import type { Report } from '../../core/runs/report/report.ts';
import { withVerdict } from '../../core/runs/report/verdict.ts';
import { checkReport } from '../../core/runs/check/check-report.ts';
import { checkSession, type SessionCheckOptions } from '../session-check.ts';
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
    const { role } = project.options;
    const repeatFlags = [...(options.repeatFlags ?? []), ...(role ? ['--role', role] : [])];
    const result = await project.withSession(
      spec,
      ['page', 'module'],
      (session) => (onStart?.(), checkSession(session, { ...options, repeatFlags }, {})),
    );
    return { result, report: checkReport(result, { spec: masker.text(spec) }, options) };
  }
  const { checkApp } = await import('./check-app.ts');
  const { target, ...outcome } = await checkApp(project, options, onStart);
  const result = withVerdict(outcome, { failOnGaps, isConfigsApp: true });
  return { result, report: checkReport(result, { ...target, failure: outcome.failure }, options) };
}

/** The JSON of `toolscope check`. */
export function checkJson({ verdict, findings, gaps, seed, tools, writes }: CheckResult): object {
  return {
    version: 1,
    verdict,
    findings: findings.map(withBareLocation),
    ...(gaps.length > 0 && { gaps }),
    seed,
    tools,
    writes,
  };
}
