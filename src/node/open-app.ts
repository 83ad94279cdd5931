import { availableParallelism } from 'node:os';
import { messageOf } from '../core/base/errors.ts';
import { NoPage, type App, type Refuses, type RouteTab } from '../core/runs/map/app.ts';
import { describeDetour } from '../core/tools/detour.ts';
import type { Gap } from '../core/tools/gaps.ts';
import { routeLabel, type Route } from '../core/tools/route.ts';
import type { RealWrites } from '../core/calls/trace/real-writes.ts';
import { HttpFailure } from './failure.ts';
import { NavigationGuard } from './navigation-guard.ts';
import type { Session } from './session.ts';
import { waitForTools } from './target/load-page.ts';
import type { Abortable } from './types.ts';

export interface SessionTab extends RouteTab {
  session: Session;
  /** The same route in another session that has loaded it. */
  in(session: Session): SessionTab;
}

export interface SessionApp extends App<SessionTab> {
  /** The routes on which a tab has crashed or was closed so far. A new tab took its place. */
  readonly losses: readonly Gap[];
}

export interface AppOptions extends Abortable {
  /** The app's address. A route's path is relative to it. */
  url: string;
  loadTimeout: number;
  /** A tab's `sessionStorage` may hold the login, so it is not cleared between routes. */
  keepsTabStorage?: boolean;
  /** Lists the calls that really wrote. */
  writes?: RealWrites;
}

/** A load mostly waits, so there are more tabs than cores. Each new one costs a renderer process. */
const MOST_TABS = Math.min(6, availableParallelism() + 1);

/** Loads an app's routes in a few tabs that it reuses. The session's own is the first. */
export function appOn(session: Session, options: AppOptions): SessionApp {
  const idle = [session];
  const queue: (() => void)[] = [];
  const guards = new WeakMap<Session, NavigationGuard>();
  const losses: Gap[] = [];
  let busy = 0;
  let isFirst = true;

  async function load(tab: Session, { path, redirectsTo }: Route): Promise<SessionTab> {
    const url = new URL(path, options.url).href;
    // The first page gets the usual time to register a tool. Later ones may well have none.
    const expectsTools = isFirst;
    isFirst = false;
    await tab.page
      .goto(url, { newDocument: true, redirectsTo, expectsTools })
      .catch((error: unknown) => {
        throw explain(error, tab);
      });
    return tabOf(tab, url, redirectsTo);
  }

  function tabOf(tab: Session, url: string, redirectsTo: string | undefined): SessionTab {
    return {
      session: tab,
      in: (other) => tabOf(other, url, redirectsTo),
      get host() {
        return tab.host;
      },
      detour: describeDetour(url, tab.host.frames()[0]!.url, redirectsTo),
      snapshot: () => tab.snapshot(),
      pipeline: (limitMs) =>
        tab.pipeline({ writes: options.writes, ...(limitMs && { timeoutMs: () => limitMs }) }),
      waitFor: (waitFor, loadTimeout = options.loadTimeout) =>
        waitForTools(tab.host, url, { ...options, waitFor, loadTimeout }).then(() => tab.settled()),
      links: async () => (await import('./browser/links.ts')).readLinks(tab.page),
    };
  }

  /** Runs `visit`. If the tab was kept from a page meanwhile, that is the outcome. */
  async function guarded<T>(
    tab: Session,
    refuses: Refuses | undefined,
    visit: () => Promise<T>,
  ): Promise<T> {
    if (refuses && !guards.has(tab))
      guards.set(tab, await NavigationGuard.start(await tab.page.devtools()));
    const guard = guards.get(tab);
    await guard?.judgeBy(refuses);
    return visit().finally(() => {
      if (guard?.refusal) throw new NoPage(`The page ${guard.refusal}.`, guard.refusal);
    });
  }

  async function release(tab: Session, isReusable: boolean): Promise<void> {
    const clear = (): Promise<boolean> =>
      tab.page.clearTabStorage().then(
        () => true,
        () => false,
      );
    if (isReusable && (options.keepsTabStorage || (await clear()))) idle.push(tab);
    else if (tab !== session) await tab.close();
  }

  return {
    losses,
    async open(route, isolated, work, refuses) {
      if (busy < MOST_TABS) busy++;
      else await new Promise<void>((resolve) => queue.push(resolve));
      let tab: Session | undefined;
      // A tab in which something failed may be stuck.
      let isReusable = false;
      try {
        options.signal?.throwIfAborted();
        tab =
          (isolated ? undefined : idle.pop()) ?? (await session.fork({ isolated, load: false }));
        const taken = tab;
        const value = await session.page.whileBrowserLives(() =>
          guarded(taken, refuses, async () => work(await load(taken, route))),
        );
        isReusable = !isolated;
        return value;
      } finally {
        if (tab?.host.frames().length === 0 || tab?.page.hasCrashed) {
          const message = `The tab crashed or was closed on the route ${routeLabel(route)}.`;
          losses.push({ message, unfinished: true });
        }
        const used = tab;
        if (used)
          await session.page.whileBrowserLives(() => release(used, isReusable)).catch(() => {});
        const next = queue.shift();
        if (next) next();
        else busy--;
      }
    },
  };
}

function explain(error: unknown, tab: Session): unknown {
  if (error instanceof HttpFailure && [404, 410].includes(error.status)) {
    return new NoPage(error.message, `answers with HTTP ${error.status}`);
  }
  const hasLeft = tab.host.frames()[0]?.status === 'untrusted';
  return hasLeft ? new NoPage(messageOf(error), 'leads to another site') : error;
}
