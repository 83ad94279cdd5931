import type { Policy } from '../../calls/gate.ts';
import { messageOf } from '../../base/errors.ts';
import { contentsOf, readingGaps } from '../lint/audit.ts';
import type { ReadRoute, RouteReading } from '../lint/audit-app.ts';
import { canonical, pathOf, shapeOf, withoutQueries } from '../contract/paths.ts';
import { bareRoute, isGuarded, routeLabel, type Route } from '../../tools/route.ts';
import type { RoutePart } from '../../tools/tools-file.ts';
import type { App, RouteTab } from './app.ts';
import { Steps } from './steps.ts';

const OPTIONAL_MS = 2000;

/** Takes a tab that has loaded a route's path the rest of the way. Rejects if it cannot. */
export async function enterRoute(tab: RouteTab, route: Route, policy?: Policy): Promise<Steps> {
  if (tab.detour) throw new Error(tab.detour);
  const steps = new Steps(tab);
  const limitMs = route.isOptional ? OPTIONAL_MS : undefined;
  for (const step of route.after ?? []) {
    await tab.waitFor([step.tool], limitMs);
    await steps.take(step, policy);
  }
  if (route.waitFor?.length) await tab.waitFor(route.waitFor, limitMs);
  return steps;
}

export type Visit<T> = { route: Route } & ({ value: T } | { failure: string });

/**
 * Does `work` on each route, and gives the outcomes in the routes' order. The plain routes come
 * first, side by side. Those with calls follow one at a time, since a call may change the server.
 */
export async function visitRoutes<Tab extends RouteTab, T>(
  app: App<Tab>,
  routes: readonly Route[],
  work: (tab: Tab, route: Route, steps: Steps) => Promise<T>,
): Promise<Visit<T>[]> {
  const hasCalls = ({ after = [] }: Route): boolean => after.length > 0;
  const visit = (route: Route): Promise<Visit<T>> =>
    app
      .open(route, isGuarded(route) ? 'always' : hasCalls(route), async (tab) =>
        work(tab, route, await enterRoute(tab, route)),
      )
      .then(
        (value) => ({ route, value }),
        (error: unknown) => ({ route, failure: messageOf(error) }),
      );
  const visits = await Promise.all(routes.map(async (route) => !hasCalls(route) && visit(route)));
  const all: Visit<T>[] = [];
  for (const [index, route] of routes.entries()) all.push(visits[index] || (await visit(route)));
  return all;
}

/** Reads the tools and the markup of each route. */
export async function readRoutes<Tab extends RouteTab>(
  app: App<Tab>,
  routes: readonly Route[],
  read: (tab: Tab, route: Route, steps: Steps) => Promise<RouteReading> = readRoute,
): Promise<RouteReading[]> {
  const visits = await visitRoutes(app, routes, read);
  return visits.map((visit) =>
    'value' in visit ? visit.value : unread(visit.route, visit.failure),
  );
}

export function unread(route: Route, cause: string): RouteReading {
  return { route, gaps: [{ message: `The route ${routeLabel(route)} was not read. ${cause}` }] };
}

export async function readRoute(tab: RouteTab, route: Route, steps?: Steps): Promise<ReadRoute> {
  const snapshot = await tab.snapshot();
  const part: RoutePart = {
    ...bareRoute(route),
    leadsTo: route.after?.length ? leadsTo(route, snapshot.frames[0]?.url, steps) : undefined,
    ...contentsOf(snapshot),
  };
  return { route, snapshot, part, gaps: readingGaps(snapshot) };
}

/** No id stays in it, so that a contract does not change with the app's data. */
function leadsTo(route: Route, url: string | undefined, steps?: Steps): string | undefined {
  if (url === undefined || !URL.canParse(url)) return undefined;
  const [from, to] = [route.redirectsTo ?? route.path, pathOf(url)].map(withoutQueries);
  return canonical(from!) === canonical(to!) ? undefined : shapeOf(to!, steps?.sent);
}
