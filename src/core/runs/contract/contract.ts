import { stringify } from 'safe-stable-stringify';
import { groupBy } from '../../base/group-by.ts';
import { canonical, matchesPattern, pathOf, shapeOf, withoutQueries } from './paths.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { Gap } from '../../tools/gaps.ts';
import { toManifestTool, type Manifest, type ManifestTool } from '../../tools/manifest.ts';
import { bareRoute, routeKey, type Route } from '../../tools/route.ts';
import type { FileTool, RouteContents, RoutePart } from '../../tools/tools-file.ts';

export interface ContractRoute extends Route, Pick<RoutePart, 'leadsTo' | 'offersSignIn'> {
  tools: string[];
  /** Its own descriptors, where a name has another one in the contract's `tools`. */
  variants?: ManifestTool[];
  actions?: string[];
}

/** The public JSON of `toolscope map`: a manifest of the whole app, and where each tool is. */
export interface Contract extends Manifest {
  routes: ContractRoute[];
  /** What each role of the config is offered. `routes` then has what any role is. */
  roles?: Record<string, { tools: string[]; routes: ContractRoute[] }>;
}

export function toContract(parts: readonly RoutePart[], gaps: Gap[] = []): Contract {
  const usual = new Map<string, Version>();
  for (const [name, all] of groupBy(
    parts.flatMap(({ tools }) => versionsOf(tools)),
    (version) => version.name,
  )) {
    const alike = [...groupBy(all, ({ text }) => text).values()];
    usual.set(name, alike.reduce((most, each) => (each.length > most.length ? each : most))[0]!);
  }
  const toRoute = (part: RoutePart): ContractRoute => {
    const versions = versionsOf(part.tools);
    const own = versions.filter(({ name, text }) => text !== usual.get(name)!.text);
    return {
      ...bareRoute(part),
      leadsTo: part.leadsTo,
      tools: versions.map(({ name }) => name),
      variants: own.length > 0 ? own.flatMap(({ tools }) => tools) : undefined,
      actions: part.actions.length > 0 ? part.actions : undefined,
      offersSignIn: part.offersSignIn || undefined,
    };
  };
  const hasRoles = parts.some(({ role }) => role);
  const roles = Array.from(
    groupBy(parts, ({ role }) => role!),
    ([role, own]) =>
      [
        role,
        { tools: namesOf(own.flatMap(({ tools }) => tools)), routes: own.map(toRoute) },
      ] as const,
  );
  return {
    version: 1,
    tools: [...usual.keys()].sort().flatMap((name) => usual.get(name)!.tools),
    actions: [...new Set(parts.flatMap(({ actions }) => actions))].sort(),
    routes: (hasRoles ? ofAnyRole(parts) : parts).map(toRoute),
    ...(hasRoles && { roles: Object.fromEntries(roles) }),
    ...(gaps.length > 0 && { gaps }),
  };
}

/** Each route once, with every tool that some role has there. */
function ofAnyRole(parts: readonly RoutePart[]): RoutePart[] {
  return Array.from(groupBy(parts, routeKey).values(), (alike) =>
    alike.reduce((all, { tools, actions }) => {
      const names = new Set(namesOf(all.tools));
      return {
        ...all,
        tools: [...all.tools, ...tools.filter(({ name }) => !names.has(name))],
        actions: [...new Set([...all.actions, ...actions])].sort(),
      };
    }),
  );
}

/** A route with a mask in its address could not be loaded, so such a parameter is left out. */
export function withoutSecretQuery<T extends Route>(route: T, masker: Masker): T {
  const isOpen = (pair: string): boolean => masker.text(`?${pair}`) === `?${pair}`;
  const clean = (path: string): string =>
    path.replace(/;jsessionid=[^?#/]*/i, '').replace(/\?([^#]+)/g, (_, query: string) => {
      const kept = query.split('&').filter(isOpen);
      return kept.length > 0 ? `?${kept.join('&')}` : '';
    });
  const pattern = route.pattern && { pattern: clean(route.pattern) };
  return { ...route, path: clean(route.path), ...pattern };
}

/** What one route has under a name. That is one descriptor, unless several frames use the name. */
interface Version {
  name: string;
  tools: ManifestTool[];
  text: string;
}

function versionsOf(tools: readonly FileTool[]): Version[] {
  const described = tools.map((tool) => toManifestTool(tool as ManifestTool));
  const byName = groupBy(described, ({ name }) => name);
  return [...byName.keys()]
    .sort()
    .map((name) => ({ name, tools: byName.get(name)!, text: stringify(byName.get(name))! }));
}

export function namesOf(tools: readonly { name: string }[]): string[] {
  return [...new Set(tools.map(({ name }) => name))].sort();
}

/** The route that a page is, given its address and its tools. */
export function findRoute(
  routes: readonly RoutePart[],
  url: string,
  tools: readonly FileTool[],
): RoutePart | undefined {
  const path = pathOf(url);
  const names = new Set(namesOf(tools));
  const shared = (route: RoutePart): number =>
    namesOf(route.tools).filter((name) => names.has(name)).length;
  const isAlike = (route: RoutePart): boolean =>
    shared(route) === names.size && namesOf(route.tools).length === names.size;
  const endOf = (route: RoutePart): string => route.leadsTo ?? route.redirectsTo ?? route.path;
  const isAt = (route: RoutePart, place: string): boolean =>
    canonical(endOf(route)) === canonical(place);
  const kindOf = (place: string): string => canonical(shapeOf(withoutQueries(place)));

  const tests: ((route: RoutePart) => boolean)[] = [
    (route) => isAt(route, pathOf(url, true)),
    (route) => isAt(route, path),
    (route) =>
      route.leadsTo
        ? matchesPattern(route.leadsTo, withoutQueries(path))
        : matchesPattern(route.pattern ?? route.path, path),
    // `/step-1` and `/step-2` may be different pages, so a likeness of paths alone is not enough.
    (route) => isAlike(route) && kindOf(endOf(route)) === kindOf(path),
  ];
  for (const test of tests) {
    // Several routes can share an address. A state that calls lead to wins only by a tool of its own.
    const [best] = routes
      .filter(test)
      .sort(
        (a, b) =>
          shared(b) - shared(a) ||
          (a.role === b.role ? 0 : a.tools.length - b.tools.length) ||
          (a.after?.length ?? 0) - (b.after?.length ?? 0),
      );
    if (best) return best;
  }
  return undefined;
}

/** As `findRoute`, but a query that no route has is ignored. */
export function routeToCompare(
  routes: readonly RoutePart[],
  url: string,
  tools: readonly FileTool[],
): RoutePart | undefined {
  return findRoute(routes, url, tools) ?? findRoute(routes, withoutQueries(url), tools);
}

/** The routes, with this page in place of the route that it is, or else added to them. */
export function withPage(
  routes: readonly RoutePart[],
  url: string,
  page: RouteContents,
): RoutePart[] {
  const earlier = findRoute(routes, url, page.tools);
  if (!earlier) return [...routes, { path: pathOf(url), ...page }];
  return routes.map((route) => (route === earlier ? { ...route, ...page } : route));
}
