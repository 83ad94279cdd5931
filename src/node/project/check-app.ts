import { InputError } from '../../core/base/errors.ts';
import { groupBy } from '../../core/base/group-by.ts';
import { count } from '../../core/base/text.ts';
import { isExcludedTool } from '../../core/runs/exclude.ts';
import type { TargetReport } from '../../core/runs/report/report.ts';
import { acrossRoles } from '../../core/runs/report/roles.ts';
import { routeKey, routeLabel, type Route } from '../../core/tools/route.ts';
import { SessionCheck, type SessionCheckOptions } from '../session-check.ts';
import type { CheckResult } from '../types.ts';
import { configuredApp, withApp } from './app.ts';
import { checkRoutes } from './check-routes.ts';
import type { Project } from './project.ts';
import { isOutOfReach } from './roles.ts';
import { tryForbidden } from './server-allows.ts';

type AppCheck = Omit<CheckResult, 'verdict'> & {
  failure?: string;
  target: Pick<TargetReport, 'spec' | 'contractFile'>;
};

/** Checks every route of the config, as each role in turn. */
export async function checkApp(
  project: Project,
  options: SessionCheckOptions,
  onStart?: () => void,
): Promise<AppCheck> {
  const { masker, config } = project;
  const { url, saved } = await configuredApp(project);
  const roles = project.eachRole();
  // This comes first, since a real write may remove the record that a forbidden request is about.
  const forbidden = await tryForbidden(project, roles, options);
  const runs = [];
  for (const own of roles) {
    const { role } = own;
    const target = await configuredApp(own);
    const repeatFlags = [...(options.repeatFlags ?? []), ...(role ? ['--role', role] : [])];
    const run = new SessionCheck({ ...options, repeatFlags });
    const unread = options.signal?.aborted
      ? new Map(target.routes.map((route) => [route, '']))
      : await withApp(
          own,
          { url, writes: run.writes },
          (app) => (onStart?.(), checkRoutes(run, app, target, options)),
        );
    runs.push({ role, run, unread, reached: target.routes.filter((route) => !unread.has(route)) });
  }

  const known: Route[] = [
    ...(saved?.roles ? saved.routes! : []),
    ...runs.flatMap(({ reached }) => reached),
  ];
  const failed = new Set<string>();
  const results = runs.map(({ role, run, unread, reached }) => {
    for (const [route, cause] of unread) {
      if (cause && isOutOfReach(route, reached, known)) continue;
      run.addGap({
        message: `The route ${routeLabel(route)} was not checked. ${cause}`.trim(),
        unfinished: true,
      });
      if (cause) failed.add(routeKey(route));
    }
    return { role, ...run.result(masker) };
  });
  const tools = Array.from(
    groupBy(
      results.flatMap((each) => each.tools),
      ({ name }) => name,
    ).values(),
    (alike) =>
      results.length === 1
        ? alike
        : [
            alike.reduce((sum, each) => ({
              ...sum,
              calls: sum.calls + each.calls,
              successes: sum.successes + each.successes,
            })),
          ],
  ).flat();
  const { findings, gaps } = acrossRoles([...forbidden, ...results]);
  if (failed.size === 0 && !options.signal?.aborted) {
    const mustNot = roles.flatMap(({ role }) => (role && config.roles![role]!.mustNot) || []);
    const named = [options.tool ?? []].flat();
    const missing = named.find(
      (name) => !tools.some((tool) => tool.name === name) && !isExcludedTool(name, mustNot),
    );
    if (missing !== undefined) throw new InputError(`No route has a tool "${missing}".`);
    if (tools.length + named.length === 0)
      gaps.push({ message: 'There are no tools to check on any route.', unfinished: true });
  }
  const routeCount = runs[0]!.reached.length + runs[0]!.unread.size;
  return {
    findings,
    gaps,
    seed: results[0]!.seed,
    tools,
    writes: [...forbidden, ...results].flatMap(({ writes }) => writes),
    failure:
      failed.size > 0
        ? `${failed.size} of ${count(routeCount, 'route')} could not be checked.`
        : undefined,
    target: { spec: masker.text(url), contractFile: saved && config.contract },
  };
}
