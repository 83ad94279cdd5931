import { stringify } from 'safe-stable-stringify';
import { groupBy } from '../../base/group-by.ts';
import { withoutSignedOut } from '../lint/audit-app.ts';
import { canonical, partsOf as partsOfPath, sortByPath } from '../contract/paths.ts';
import { routeToCompare } from '../contract/contract.ts';
import { distinctGaps, type Gap } from '../../tools/gaps.ts';
import { routeKey, type Route } from '../../tools/route.ts';
import type { FileTool, RoutePart, ToolsFile } from '../../tools/tools-file.ts';
import type { App } from './app.ts';
import { CallCrawl, type Arrival, type CallOptions } from './call-crawl.ts';
import type { Folded, Folding } from './fold.ts';
import type { Found } from './found.ts';
import { LinkCrawl, type LinkOptions } from './link-crawl.ts';
import { waysAmongNamed, type Way as WayBetween } from './named-ways.ts';
import { readRoute, readRoutes, unread, visitRoutes } from './visit.ts';

export interface MapOptions extends LinkOptions, CallOptions {
  /** The app's saved contract, by which a lost login is noticed. */
  baseline?: ToolsFile;
}

export type Way = WayBetween<RoutePart>;

export interface AppMap {
  /** The named routes come first, in their order. */
  routes: RoutePart[];
  /** The routes that belong in a config, in the same order. */
  worthSaving: RoutePart[];
  /** The first way to each route is the one by which it was found. */
  ways: Way[];
  folded: Folded[];
  /** Each reason is words that follow the path or the name. */
  skippedLinks: { path: string; reason: string }[];
  skippedTools: { tool: string; reason: string }[];
  gaps: Gap[];
}

/** Finds an app's tools, from the named routes on: by its links, and by calls that lead to other tools. */
export async function mapApp(
  app: App,
  named: readonly Route[],
  options: MapOptions,
): Promise<AppMap> {
  const { starts, missed, gaps } = await readNamed(app, named, options.baseline);
  const roots = starts.map(({ found }) => found);
  if (roots.length === 0)
    return {
      routes: [],
      worthSaving: [],
      ways: [],
      folded: [],
      skippedLinks: [],
      skippedTools: [],
      gaps,
    };

  const links = new LinkCrawl(app, roots, options);
  const calls = new CallCrawl(app, roots[0]!, options);
  for (const { path, after } of missed) if (!after?.length) links.ignore(path);
  for (const start of starts) links.add(start.links, start.found);
  /** The routes that only calls lead to, and the other places where a call has ended. */
  const [states, repeats]: [Found[], Found[]] = [[], []];
  let folding: Folding;
  let routes: Found[];
  for (;;) {
    await links.follow();
    folding = links.fold();
    const pages = sortByPath(folding.samples.values(), ({ route }) => route.path);
    routes = [...new Set([...roots, ...pages, ...states])];
    const arrivals = await calls.round(routes);
    if (!arrivals) break;
    const seen = new Set(routes.flatMap(({ part }) => part.tools.map(versionOf)));
    for (const { found, links: more } of arrivals) {
      const added = found.part.tools.map(versionOf).filter((version) => !seen.has(version));
      for (const version of added) seen.add(version);
      (added.length > 0 ? states : repeats).push(found);
      links.add(more, added.length > 0 ? found : found.parent!);
    }
  }

  const parts = partsOf(routes, folding);
  const ofRoutes = routes.flatMap((route) => route.gaps);
  const unreached = [...links.gaps, ...calls.gaps];
  const loss = unreached.length > 0 ? await lossSince(app, roots[0]!) : [];
  return {
    routes: [...parts.values()],
    worthSaving: worthSaving(routes).map((found) => parts.get(found)!),
    ways: waysOf(parts, starts, repeats, folding),
    folded: sortByPath(folding.folded, ({ pattern }) => pattern),
    skippedLinks: sortByPath(links.skipped(), ([path]) => path).map(([path, reason]) => ({
      path,
      reason,
    })),
    skippedTools: sortByPath(calls.notFollowed(), ([tool]) => tool).map(([tool, reason]) => ({
      tool,
      reason,
    })),
    gaps: distinctGaps([
      ...gaps,
      ...ofRoutes,
      ...links.gaps,
      ...links.limitGaps(),
      ...calls.gaps,
      ...loss,
    ]),
  };
}

async function readNamed(
  app: App,
  named: readonly Route[],
  baseline: ToolsFile | undefined,
): Promise<{ starts: Arrival[]; missed: Route[]; gaps: Gap[] }> {
  const visits = await visitRoutes(app, named, async (tab, base, steps): Promise<Arrival> => {
    const reading = await readRoute(tab, base, steps);
    const found = { ...reading, base, madeUp: [], results: steps.results };
    return { found, links: await tab.links() };
  });
  const readings = withoutSignedOut(
    visits.map((visit) =>
      'value' in visit ? visit.value.found : unread(visit.route, visit.failure),
    ),
    baseline,
  );
  const missed = readings.filter(({ part }) => !part);
  return {
    starts: visits.flatMap((visit, i) =>
      'value' in visit && readings[i]!.part ? visit.value : [],
    ),
    missed: missed.map(({ route }) => route),
    gaps: missed.flatMap(({ gaps }) => gaps),
  };
}

/** A page that was not reached may be the only one. If the first is gone too, the map broke off. */
async function lossSince(app: App, { base, part }: Found): Promise<Gap[]> {
  const route = { path: base.path, redirectsTo: base.redirectsTo };
  const saved = base.after?.length
    ? undefined
    : { tools: [], routes: [{ ...part, ...route, name: undefined }] };
  const [again] = withoutSignedOut(await readRoutes(app, [route]), saved);
  if (again!.part) return [];
  const message = `The map did not finish, since its first page no longer loads. ${again!.gaps[0]!.message}`;
  return [{ message, unfinished: true }];
}

/** A tool is new if its name is, or if it takes other parameters. Its choices may follow the data. */
function versionOf({ name, inputSchema }: FileTool): string {
  const { properties } = (inputSchema ?? {}) as { properties?: object };
  return stringify([name, Object.keys(properties ?? {}).sort()]);
}

/**
 * A saved route is loaded at every run, and its link may act without showing it. So a link's page
 * is saved only if it adds a tool. Of those that add the same, the plainest address is taken.
 */
function worthSaving(routes: Found[]): Found[] {
  const depthOf = ({ route }: Found): number => partsOfPath(route.path).length;
  const linked = routes.filter(({ parent, madeUp }) => parent && madeUp.length === 0);
  const named = routes.filter(({ parent }) => !parent);
  const seen = new Set(named.flatMap(({ part }) => part.tools.map(versionOf)));
  const needless = new Set<Found>();
  for (const found of linked.sort((a, b) => depthOf(a) - depthOf(b))) {
    const before = seen.size;
    for (const tool of found.part.tools) seen.add(versionOf(tool));
    if (seen.size === before) needless.add(found);
  }
  return routes.filter((found) => !needless.has(found));
}

/** Gives each route its pattern, and a name where it would otherwise be taken for another. */
function partsOf(routes: Found[], { patterns }: Folding): Map<Found, RoutePart> {
  const byPath = new Map(
    Array.from(patterns, ([{ route }, pattern]) => [canonical(route.path), pattern]),
  );
  const parts = new Map<Found, RoutePart>();
  const taken = new Set(routes.map(({ route }) => routeKey(route)));
  for (const alike of groupBy(routes, ({ route }) => routeKey(route)).values()) {
    for (const found of alike) {
      const { path } = found.route;
      const part = { ...found.part, pattern: found.base.pattern ?? byPath.get(canonical(path)) };
      const last = found.madeUp.at(-1);
      if (last && alike.length > 1) {
        const choices = Object.values(last.arguments ?? {}).filter(
          (each) => typeof each === 'string',
        );
        const name = [last.tool, ...choices.slice(0, 1)].join(' ');
        part.name = name;
        for (let number = 2; taken.has(routeKey(part)); number++) part.name = `${name} ${number}`;
        taken.add(routeKey(part));
      }
      parts.set(found, part);
    }
  }
  return new Map(routes.map((found) => [found, parts.get(found)!]));
}

function waysOf(
  parts: Map<Found, RoutePart>,
  starts: Arrival[],
  repeats: Found[],
  { samples }: Folding,
): Way[] {
  const all = [...parts.values()];
  const partOf = (found: Found): RoutePart | undefined => parts.get(samples.get(found) ?? found);
  const ways = new Map<string, Way>();
  const keep = (from: RoutePart | undefined, to: RoutePart | undefined, calls: string[]): void => {
    if (!from || !to || from === to) return;
    const key = `${all.indexOf(from)} ${all.indexOf(to)} ${calls.at(-1)}`;
    if (!ways.has(key)) ways.set(key, { from, to, calls });
  };
  const add = ({ parent, madeUp }: Found, to: RoutePart | undefined): void => {
    const calls = madeUp.slice(parent?.madeUp.length).map(({ tool }) => tool);
    keep(parent && partOf(parent), to, calls);
  };
  for (const { from, to, calls } of waysAmongNamed(starts)) keep(partOf(from), partOf(to), calls);
  for (const [found, part] of parts) add(found, part);
  for (const [found, sample] of samples) if (found !== sample) add(found, parts.get(sample));
  for (const found of repeats) {
    add(found, routeToCompare(all, found.snapshot.frames[0]!.url, found.part.tools));
  }
  return [...ways.values()];
}
