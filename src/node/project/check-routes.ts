import type { Policy } from '../../core/calls/gate.ts';
import { messageOf } from '../../core/base/errors.ts';
import { isExcludedPage, isExcludedTool } from '../../core/runs/exclude.ts';
import { enterRoute } from '../../core/runs/map/visit.ts';
import { isGuarded, routeLabel, type Route } from '../../core/tools/route.ts';
import type { SessionApp } from '../open-app.ts';
import { realWritesOf, type SessionCheck, type SessionCheckOptions } from '../session-check.ts';
import type { Session } from '../session.ts';
import type { AppTarget } from './app.ts';

/**
 * Checks one route at a time, or the calls of one would change the answers of another. Gives the routes
 * that could not be checked, each with its cause.
 */
export async function checkRoutes(
  check: SessionCheck,
  app: SessionApp,
  { url, routes }: AppTarget,
  options: SessionCheckOptions,
): Promise<Map<Route, string>> {
  // The writes on a route can be checked for real only if the calls that lead there are real too.
  const { exclude } = options;
  const real = realWritesOf(options);
  const stepPolicy: Policy = async (proposal, signal) => {
    const verdict = await real.policy(proposal, signal);
    const isAvoided = isExcludedTool(proposal.tool.name, exclude) && proposal.effect !== 'read';
    return typeof verdict === 'string' || isAvoided ? { as: 'rehearsal' } : verdict;
  };
  const unread = new Map<Route, string>();
  for (const route of routes) {
    const address = new URL(route.path, url).href;
    if (isExcludedPage(address, options.exclude)) {
      check.addGap({
        message: `The route ${routeLabel(route)} was skipped: it is excluded.`,
        intended: true,
      });
      continue;
    }
    const mayWrite = options.yes === true || Boolean(route.after?.length);
    try {
      options.signal?.throwIfAborted();
      await app.open(route, isGuarded(route) ? 'always' : mayWrite, async (tab) => {
        const rehearsed = {
          ...route,
          after: route.after?.map((step) => ({ ...step, guarded: true })),
        };
        const enter = (copy?: Session) =>
          copy ? enterRoute(tab.in(copy), rehearsed) : enterRoute(tab, route, stepPolicy);
        const reachedBy = { url: address, after: (await enter()).taken };
        await check.page(tab.session, { reachedBy, enter, redirectsTo: route.redirectsTo });
      });
    } catch (error) {
      unread.set(route, options.signal?.aborted ? '' : messageOf(error));
    }
  }
  return unread;
}
