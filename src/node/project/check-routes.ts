import { Consent } from '../../core/agent/consent.ts';
import type { Policy } from '../../core/calls/gate.ts';
import { InputError, messageOf } from '../../core/base/errors.ts';
import { isExcludedPage, isExcludedTool } from '../../core/runs/exclude.ts';
import { enterRoute } from '../../core/runs/map/visit.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { isGuarded, routeLabel } from '../../core/tools/route.ts';
import { count } from '../../core/base/text.ts';
import type { SessionApp } from '../open-app.ts';
import type { SessionCheck, SessionCheckOptions } from '../session-check.ts';
import type { AppTarget } from './app.ts';

/**
 * Checks one route at a time, or the calls of one would change the answers of another. Gives why the
 * check fails, if a route could not be checked.
 */
export async function checkRoutes(
  check: SessionCheck,
  app: SessionApp,
  { url, routes }: AppTarget,
  options: SessionCheckOptions,
  masker: Masker,
): Promise<string | undefined> {
  // The writes on a route can be checked for real only if the calls that lead there are real too.
  const { yes, allowIrreversible, usersBrowser, exclude } = options;
  const named = [options.tool ?? []].flat();
  const real = new Consent({ yes, allowIrreversible, usersBrowser, named, madeUp: true });
  const stepPolicy: Policy = async (proposal, signal) => {
    const verdict = await real.policy(proposal, signal);
    const isAvoided = isExcludedTool(proposal.tool.name, exclude) && proposal.effect !== 'read';
    return typeof verdict === 'string' || isAvoided ? { as: 'rehearsal' } : verdict;
  };
  let unread = 0;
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
        const enter = () => enterRoute(tab, route, stepPolicy);
        const reachedBy = { url: address, after: (await enter()).taken };
        await check.page(tab.session, { reachedBy, enter });
      });
    } catch (error) {
      const cause = options.signal?.aborted ? '' : ` ${messageOf(error)}`;
      check.addGap({
        message: `The route ${routeLabel(route)} was not checked.${cause}`,
        unfinished: true,
      });
      if (cause) unread++;
    }
  }
  if (unread === 0 && !options.signal?.aborted) {
    const names = new Set(check.result(masker).tools.map(({ name }) => name));
    const missing = named.find((name) => !names.has(name));
    if (missing !== undefined) throw new InputError(`No route has a tool "${missing}".`);
    if (names.size === 0)
      check.addGap({ message: 'There are no tools to check on any route.', unfinished: true });
  }
  return unread > 0
    ? `${unread} of ${count(routes.length, 'route')} could not be checked.`
    : undefined;
}
