import type { Page } from 'playwright-core';
import { originOf } from '../../core/base/sites.ts';
import { readSiteStorage } from '../browser/site-storage.ts';
import type { StorageState } from '../stored-login.ts';
import { loadSetup } from '../target/setup.ts';
import { configuredUrl } from './app.ts';
import type { Project } from './project.ts';

/** With these, a setup changes the tab itself, as a mock does. No saved login can stand in for that. */
const CHANGES_TAB =
  /^(?:route|expose|addInitScript|addLocatorHandler|set(?!StorageState)|emulate|grant|clock|on$|once$|addListener|new|browser)/;

/**
 * Runs the project's setup once, and has later pages start with the login that it left. A setup that
 * does more than sign in goes on being run for each page.
 */
export async function signInOnce(project: Project, signal?: AbortSignal): Promise<void> {
  const url = configuredUrl(project);
  const { setup, profile, cdp, headed } = project.optionsFor(url);
  const run = (profile ?? cdp ?? headed) ? undefined : await loadSetup(setup);
  if (!run) return;
  let state: StorageState | undefined;
  const signIn = async ({ page }: { page: unknown }): Promise<void> => {
    const used = new Set<string>();
    await run(watched(page as Page, used));
    if (![...used].some((name) => CHANGES_TAB.test(name))) state = await stateOf(page as Page);
  };
  await project.withSession(url, ['page'], async () => {}, { load: false, signal, setup: signIn });
  if (state) project.keepLogin(state);
}

/** Notes which members of a page, and of its context, the setup asks for. */
function watched<T extends object>(subject: T, used: Set<string>): T {
  return new Proxy(subject, {
    get(target, name) {
      used.add(String(name));
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function' || name === 'constructor') return member;
      const bound = member.bind(target) as () => object;
      return name === 'context' ? () => watched(bound(), used) : bound;
    },
  });
}

/** Nothing, if the page keeps what a file cannot hold, or if the setup has stored nothing. */
async function stateOf(page: Page): Promise<StorageState | undefined> {
  const { cookies, origins } = await page.context().storageState();
  const own = originOf(page.url()) ? await readSiteStorage(page) : undefined;
  if (
    own?.leftOut.length ||
    cookies.length +
      origins.length +
      (own?.stored.sessionStorage?.length ?? 0) +
      (own?.stored.indexedDB?.length ?? 0) ===
      0
  )
    return undefined;
  const others = origins.filter(({ origin }) => origin !== own?.stored.origin);
  return { cookies, origins: own ? [own.stored, ...others] : others };
}
