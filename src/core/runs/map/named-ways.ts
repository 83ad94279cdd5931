import { stringify } from 'safe-stable-stringify';
import { canonical, pathOf } from '../contract/paths.ts';
import { originOf } from '../../base/sites.ts';
import type { Route } from '../../tools/route.ts';
import type { Arrival } from './call-crawl.ts';
import type { Found } from './found.ts';

/** How an agent gets from one route to another: by a link, or else by these calls. */
export interface Way<Place> {
  from: Place;
  to: Place;
  calls: string[];
}

/**
 * One way to each of the routes that the user named, where another of them leads to it. The crawl
 * starts on these routes, so it never arrives at one.
 */
export function waysAmongNamed(starts: readonly Arrival[]): Way<Found>[] {
  const byKey = new Map(starts.map(({ found }) => [keyOf(found.route), found]));
  const linksOf = new Map(starts.map(({ found, links }) => [found, links]));
  const ways = starts.flatMap(({ found }) => wayByCalls(found, byKey) ?? []);

  const reached = new Set<Found>();
  for (const { found: root } of starts) {
    if (reached.has(root)) continue;
    reached.add(root);
    // The queue grows as it is read, so each route gets its shortest way.
    const queue = [root];
    for (const from of queue) {
      const origin = originOf(from.snapshot.frames[0]!.url);
      for (const { url, isHashRoute } of linksOf.get(from)!) {
        const to = originOf(url) === origin && byKey.get(keyOf({ path: pathOf(url, isHashRoute) }));
        if (!to || reached.has(to)) continue;
        reached.add(to);
        queue.push(to);
        ways.push({ from, to, calls: [] });
      }
    }
  }
  return ways;
}

/** From the route of the same page that has made the most of this one's calls. */
function wayByCalls(to: Found, byKey: Map<string, Found>): Way<Found> | undefined {
  const { path, after = [] } = to.route;
  for (let made = after.length - 1; made >= 0; made--) {
    const from = byKey.get(keyOf({ path, after: after.slice(0, made) }));
    if (from) return { from, to, calls: after.slice(made).map(({ tool }) => tool) };
  }
  return undefined;
}

function keyOf({ path, after = [] }: Route): string {
  return stringify([canonical(path), after.map((step) => [step.tool, step.arguments ?? {}])]);
}
