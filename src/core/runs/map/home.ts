import { pathOf, withoutQueries } from '../contract/paths.ts';
import { contentsOf } from '../lint/audit.ts';
import type { Route } from '../../tools/route.ts';
import type { App } from './app.ts';

export const SIGN_IN_PATH = /\b(?:log-?in|sign[-_]?in|auth|sso)\b/i;

/** The route with the page that it redirects to, unless that is a login. */
export async function withOwnRedirect(app: App, route: Route): Promise<Route> {
  const landing = app.open(route, false, async (tab) => {
    if (!tab.detour || route.redirectsTo) return undefined;
    const snapshot = await tab.snapshot();
    const path = withoutQueries(pathOf(snapshot.frames[0]!.url, true));
    const { offersSignIn, tools } = contentsOf(snapshot);
    // A public page may offer a sign-in too, beside its tools.
    const hasScriptTools = tools.some(({ source }) => source !== 'declarative');
    return SIGN_IN_PATH.test(path) || (offersSignIn && !hasScriptTools) ? undefined : path;
  });
  // The map says why a page did not load.
  const redirectsTo = await landing.catch(() => undefined);
  return redirectsTo ? { ...route, redirectsTo } : route;
}
