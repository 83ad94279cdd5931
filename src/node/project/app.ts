import { existsSync } from 'node:fs';
import { CONFIG_FILE } from '../../core/runs/config/file-names.ts';
import { pathOf } from '../../core/runs/contract/paths.ts';
import { InputError } from '../../core/base/errors.ts';
import { LIMITS } from '../../core/base/limits.ts';
import type { RouteReading } from '../../core/runs/lint/audit-app.ts';
import { bareRoute, routeKey, type Route } from '../../core/tools/route.ts';
import { forRole, readToolsFile, type ToolsFile } from '../../core/tools/tools-file.ts';
import type { RealWrites } from '../../core/calls/trace/real-writes.ts';
import { count } from '../../core/base/text.ts';
import { appOn, type SessionApp } from '../open-app.ts';
import { kindOf } from '../open-session.ts';
import { readJsonFile } from '../read-file.ts';
import { pageUrl } from '../target/page-url.ts';
import type { Project } from './project.ts';

/** The routes of an app that a run covers. */
export interface AppTarget {
  url: string;
  routes: Route[];
  /** The config's contract, if that file exists, and the part of it for the project's role. */
  saved?: ToolsFile;
  contract?: ToolsFile;
}

/** The address of the config's app, for a run that was given no target. */
export function configuredUrl({ config: { url, path } }: Project): string {
  if (url) return url;
  const missing = path ? `${path} has no "url"` : `there is no ${CONFIG_FILE} here`;
  throw new InputError(`Name a target, since ${missing}. "toolscope init <url>" writes a config.`);
}

/** `against` stands in for the config's contract. */
export async function configuredApp(project: Project, against?: ToolsFile): Promise<AppTarget> {
  const url = configuredUrl(project);
  const { contract: file, routes: listed } = project.config;
  const saved =
    file && existsSync(file) ? readToolsFile((await readJsonFile(file)).value, file) : undefined;
  const routes = [listed, saved?.routes?.map(bareRoute)].find((each) => each?.length);
  const baseline = against ?? saved;
  const contract = baseline && forRole(baseline, project.role);
  const reached = new Map(contract?.routes?.map((part) => [routeKey(part), part]));
  const own = waitingFirst(project, routes ?? [{ path: pathOf(url, true) }]).map((route) => {
    if (project.role === undefined) return route;
    const part = reached.get(routeKey(route));
    // Each role may have a home page of its own.
    const redirects = new Set(
      Object.values(baseline?.roles ?? {})
        .flat()
        .flatMap((each) => (routeKey(each) === routeKey(route) ? [each.redirectsTo] : [])),
    );
    return part
      ? { ...route, ...(redirects.size > 1 && { redirectsTo: part.redirectsTo }) }
      : { ...route, isOptional: true };
  });
  return { url, routes: own, saved, contract };
}

/** The address of a target that must be a page. */
export function namedUrl(spec: string): string {
  if (kindOf(spec) !== 'page') {
    throw new InputError(`${spec} is not a page. This command takes a URL or an HTML file.`);
  }
  return pageUrl(spec);
}

/** The app that begins at a page. */
export function namedApp(project: Project, spec: string): AppTarget {
  const url = namedUrl(spec);
  const route = { path: pathOf(url, true), redirectsTo: project.optionsFor(spec).redirectsTo };
  return { url, routes: waitingFirst(project, [route]) };
}

/** `waitFor` is about the target's own address, which is the first route. */
function waitingFirst({ options: { waitFor } }: Project, [first, ...others]: Route[]): Route[] {
  return [{ ...first!, waitFor: waitFor ?? first!.waitFor }, ...others];
}

/** Opens a browser in which `work` loads an app's routes. It starts with no page loaded. */
export function withApp<T>(
  project: Project,
  { url, writes, signal }: { url: string; writes?: RealWrites; signal?: AbortSignal },
  work: (app: SessionApp) => Promise<T>,
): Promise<T> {
  const { loadTimeout = LIMITS.loadMs, setup, headed, login } = project.optionsFor(url);
  const keepsTabStorage = (setup ?? login) !== undefined || headed;
  const options = { url, loadTimeout, keepsTabStorage, writes, signal };
  return project.withSession(url, ['page'], (session) => work(appOn(session, options)), {
    load: false,
    signal,
  });
}

export function describeUnread(readings: readonly RouteReading[]): string | undefined {
  const unread = readings.filter(({ part }) => !part).length;
  return unread > 0
    ? `${unread} of ${count(readings.length, 'route')} could not be read.`
    : undefined;
}
