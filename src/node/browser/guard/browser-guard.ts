import type { Browser, CDPSession } from 'playwright-core';
import { mayLeave } from '../../../core/calls/guard/judge.ts';
import { MARKS, type Orders, type Outgoing } from '../../../core/calls/guard/outgoing.ts';
import { REFUSED, type HeldAnswer } from '../../../core/tools/guarding.ts';
import { answerPaused, isAsset, outgoingOf, type Paused } from './paused.ts';
import { wrapFetch } from './shared-worker.ts';
import { inWorker, type TargetInfo } from './workers.ts';

/** A tab whose guard is up. */
export interface GuardedTab {
  targetId: string;
  contextId: string | undefined;
  orders: Orders;
  /** Its guard covers every tab that shares its storage. */
  coversContext(): boolean;
  hasFrame(frameId: string): Promise<boolean>;
  /** Whether it shows a document of this worker's origin. */
  usesWorker(url: string): boolean;
  /** Gives the answer to a request that is held, or nothing to let it go. */
  hold(request: Outgoing, paused: Paused, isWorkers: boolean): HeldAnswer | undefined;
}

/** Scripts, styles and images are only ever fetched with GET, so just a rehearsal looks at them. */
const MAY_WRITE = ['XHR', 'Fetch', 'Ping', 'Document', 'Other'] as const;
/** A request that the page left to this guard may still be on its way when the last tab has gone. */
const GRACE_MS = 2000;

const guards = new WeakMap<Browser, Promise<BrowserGuard>>();

/**
 * Pauses the requests of a whole browser, which is the one place where a worker's show too. It comes
 * after a test's own mocks. Pausing slows every load, so it is on only while a tab is guarded.
 */
export class BrowserGuard {
  readonly devtools: CDPSession;
  readonly #tabs = new Set<GuardedTab>();
  /** By the id of a shared worker, the way to give it its own `fetch` back. */
  readonly #wrapped = new Map<string, Promise<(() => Promise<void>) | undefined>>();
  #pausing?: 'writes' | 'all';
  #timer?: NodeJS.Timeout;

  static of(browser: Browser): Promise<BrowserGuard> {
    if (!guards.has(browser)) {
      guards.set(
        browser,
        browser.newBrowserCDPSession().then((devtools) => new BrowserGuard(devtools)),
      );
    }
    return guards.get(browser)!;
  }

  private constructor(devtools: CDPSession) {
    this.devtools = devtools;
    // It fails only if its request or its browser has gone meanwhile.
    devtools.on('Fetch.requestPaused', (paused) => void this.#onPaused(paused).catch(() => {}));
  }

  async add(tab: GuardedTab): Promise<void> {
    clearTimeout(this.#timer);
    this.#tabs.add(tab);
    await this.#pause();
    const workers = await this.workersOf(tab, 'service_worker', 'shared_worker');
    await Promise.all(workers.map((worker) => this.#cover(worker)));
  }

  remove(tab: GuardedTab): void {
    if (!this.#tabs.delete(tab) || this.#tabs.size > 0) return;
    for (const wrapping of this.#wrapped.values()) void wrapping.then((unwrap) => unwrap?.());
    this.#wrapped.clear();
    this.#timer = setTimeout(() => {
      this.#pausing = undefined;
      this.devtools.send('Fetch.disable').catch(() => {});
    }, GRACE_MS).unref();
  }

  async workersOf(
    tab: Pick<GuardedTab, 'contextId' | 'usesWorker'>,
    ...types: string[]
  ): Promise<TargetInfo[]> {
    const filter = types.map((type) => ({ type }));
    const { targetInfos } = await this.devtools.send('Target.getTargets', { filter });
    return targetInfos.filter(
      ({ browserContextId, url }) => browserContextId === tab.contextId && tab.usesWorker(url),
    );
  }

  /** Takes in a worker that was running before the pausing began. */
  #cover(worker: TargetInfo): Promise<unknown> {
    const { targetId, type } = worker;
    if (type === 'service_worker') return inWorker(this.devtools, worker, renewLoaders);
    const judge = (request: Paused['request']): Promise<HeldAnswer | undefined> => {
      const paused = { requestId: '', frameId: targetId, resourceType: 'XHR', request };
      return this.#judge(outgoingOf(paused), paused);
    };
    if (!this.#wrapped.has(targetId))
      this.#wrapped.set(targetId, wrapFetch(this.devtools, worker, judge));
    return this.#wrapped.get(targetId)!;
  }

  async #pause(): Promise<void> {
    const pausing = [...this.#tabs].some(({ orders }) => orders.mode === 'rehearse')
      ? 'all'
      : 'writes';
    this.#pausing = this.#pausing === 'all' ? 'all' : pausing;
    const patterns =
      this.#pausing === 'all'
        ? [{ urlPattern: 'http*' }]
        : MAY_WRITE.map((resourceType) => ({ urlPattern: 'http*', resourceType }));
    await this.devtools.send('Fetch.enable', { patterns });
  }

  async #onPaused(paused: Paused): Promise<void> {
    const { requestId, request: sent } = paused;
    // Most requests are a read's plain GET, which waits for as long as this takes.
    const isPlain =
      sent.method === 'GET' && !sent.urlFragment && !/mutation|_method/.test(sent.url);
    if (isPlain && this.#pausing === 'writes') {
      return void (await this.devtools.send('Fetch.continueRequest', { requestId }));
    }
    const request = outgoingOf(paused);
    await answerPaused(this.devtools, paused, request, await this.#judge(request, paused));
  }

  async #judge(request: Outgoing, paused: Paused): Promise<HeldAnswer | undefined> {
    const fragment = paused.request.urlFragment ?? '';
    // The page gives this request its real answer, once it has heard that no mock took it.
    if (fragment === MARKS.hold) return REFUSED;
    if (fragment.startsWith(MARKS.pass) || isAsset(paused)) return undefined;
    const wary = [...this.#tabs].filter(({ orders }) => !mayLeave(request, orders));
    if (wary.length === 0) return undefined;
    const source = await this.#target(paused.frameId);
    const tab = await this.#ownerOf(wary, paused.frameId, source, request);
    return tab?.hold(request, paused, source?.type.endsWith('_worker') ?? false);
  }

  /** A frame is a target only if it has a process of its own. A dedicated worker goes by its frame. */
  async #ownerOf(
    tabs: GuardedTab[],
    id: string,
    source: TargetInfo | undefined,
    request: Outgoing,
  ): Promise<GuardedTab | undefined> {
    const own = tabs.find(({ targetId }) => targetId === id);
    if (own) return own;
    if (!source) {
      const has = await Promise.all(tabs.map((tab) => tab.hasFrame(id)));
      return tabs[has.indexOf(true)];
    }
    const near = tabs.filter(({ contextId }) => contextId === source.browserContextId);
    const parent = source.parentFrameId ?? source.openerId;
    const found = source.type.endsWith('_worker')
      ? await this.#userOf(near, source, request)
      : parent && (await this.#ownerOf(near, parent, await this.#target(parent), request));
    return found || near.find((tab) => tab.coversContext());
  }

  /** A service worker also passes on the requests of other tabs, which name their page as the referrer. */
  async #userOf(
    tabs: GuardedTab[],
    worker: TargetInfo,
    { headers }: Outgoing,
  ): Promise<GuardedTab | undefined> {
    const user = tabs.find((tab) => tab.usesWorker(worker.url));
    if (!user) return undefined;
    const { targetInfos } = await this.devtools.send('Target.getTargets', {
      filter: [{ type: 'page' }],
    });
    const isOthers = targetInfos.some(
      ({ targetId, browserContextId, url }) =>
        browserContextId === user.contextId &&
        !tabs.some((tab) => tab.targetId === targetId) &&
        [url.split('#')[0], `${URL.parse(url)?.origin}/`].includes(headers.referer),
    );
    return isOthers && user.orders.mode !== 'rehearse' ? undefined : user;
  }

  #target(targetId: string): Promise<TargetInfo | undefined> {
    return this.devtools.send('Target.getTargetInfo', { targetId }).then(
      ({ targetInfo }) => targetInfo,
      () => undefined,
    );
  }
}

/** What is already running keeps its old way to the network, until its own pausing is switched. */
export async function renewLoaders(
  send: (method: 'Fetch.enable' | 'Fetch.disable', params?: object) => Promise<unknown>,
): Promise<void> {
  await send('Fetch.enable', { patterns: [{ urlPattern: 'none:' }] });
  await send('Fetch.disable');
}
