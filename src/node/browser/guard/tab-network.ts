import type { CDPSession, Frame, Page, WebSocket } from 'playwright-core';
import { answerFor, isAnalytics } from '../../../core/calls/guard/judge.ts';
import { renewsLogin } from '../../../core/calls/trace/renewal.ts';
import { describeHeld, type Orders, type Outgoing } from '../../../core/calls/guard/outgoing.ts';
import type { NetworkGuard, TabGuard } from '../../../core/calls/host/tab-guard.ts';
import { originOf } from '../../../core/base/sites.ts';
import type { HeldAnswer } from '../../../core/tools/guarding.ts';
import { BrowserGuard, renewLoaders, type GuardedTab } from './browser-guard.ts';
import { hasMocks } from './mocks.ts';
import type { Paused } from './paused.ts';
import { inWorker, sealSockets } from './workers.ts';

export interface TabSetting {
  /** Somebody may use the page, or a test steers it. */
  attended?: boolean;
  /** The profile outlasts the session. */
  keepsStorage?: boolean;
}

interface Connection extends Pick<GuardedTab, 'targetId' | 'contextId'> {
  browser: BrowserGuard;
  devtools: CDPSession;
}

interface FrameTree {
  frame: { id: string };
  childFrames?: FrameTree[];
}

const NO_SOCKETS = ['ws', 'wss'].map((scheme) => ({
  urlPattern: `${scheme}://*:*/*`,
  offline: true,
  latency: 0,
  downloadThroughput: -1,
  uploadThroughput: -1,
}));

/** The network's guard for one Playwright page. */
export class TabNetwork implements NetworkGuard {
  readonly #page: Page;
  readonly #guard: TabGuard;
  readonly #setting: TabSetting;
  #connecting?: Promise<Connection>;
  #sealing?: Promise<string | undefined>;
  #raised?: GuardedTab;

  constructor(page: Page, guard: TabGuard, setting: TabSetting) {
    this.#page = page;
    this.#guard = guard;
    this.#setting = setting;
  }

  hasMocks(): boolean {
    return hasMocks(this.#page);
  }

  async whyNoRehearsal(): Promise<string | undefined> {
    if (this.#setting.keepsStorage) return 'it needs a page of its own';
    return (this.#sealing ??= this.#sealSockets().catch(() => 'its page has gone'));
  }

  async raise(orders: Orders): Promise<void> {
    const { browser, devtools, targetId, contextId } = await this.#connect();
    if (this.#raised?.orders.mode === orders.mode) return void (this.#raised.orders = orders);
    const earlier = this.#raised;
    const tab: GuardedTab = {
      targetId,
      contextId,
      orders,
      coversContext: () => this.#guard.isTainted && !this.#setting.attended,
      usesWorker: this.#usesWorker,
      hasFrame: (id) =>
        devtools.send('Page.getFrameTree').then(
          ({ frameTree }) => hasFrame(frameTree, id),
          () => false,
        ),
      hold: (...held) => this.#hold(tab.orders, ...held),
    };
    this.#raised = tab;
    await browser.add(tab).catch((error: unknown) => {
      this.#raised = undefined;
      throw error;
    });
    if (earlier) browser.remove(earlier);
    const frames = this.#page.frames().filter((frame) => frame.parentFrame());
    await Promise.all([
      renewLoaders((method, params) => devtools.send(method, params)),
      ...frames.map((frame) => this.#cover(frame)),
    ]);
  }

  /** A frame of another site has a process, and so a session, of its own. Any other has none. */
  async #cover(frame: Frame): Promise<void> {
    const own = await this.#page
      .context()
      .newCDPSession(frame)
      .catch(() => undefined);
    if (!own) return;
    const renewing = renewLoaders((method, params) => own.send(method, params));
    // It fails only if the frame has gone meanwhile.
    await renewing.then(() => own.detach()).catch(() => {});
  }

  async lower(): Promise<void> {
    const tab = this.#raised;
    this.#raised = undefined;
    if (tab) (await this.#connect()).browser.remove(tab);
  }

  #hold(
    orders: Orders,
    request: Outgoing,
    paused: Paused,
    isWorkers: boolean,
  ): HeldAnswer | undefined {
    const isRehearsal = orders.mode === 'rehearse';
    const isPage = paused.resourceType === 'Document';
    // A form cannot be marked, so the user's own could not be told from a call's. The probe holds those.
    if (isPage && this.#setting.attended && !isRehearsal) return undefined;
    const isReload =
      isPage && request.method === 'GET' && request.url === this.#page.url().split('#')[0];
    if (isReload || (renewsLogin(request) && !isRehearsal)) return undefined;
    if (request.method === 'OPTIONS') return 204;

    const answer = answerFor(request, orders);
    if (isAnalytics(request)) return answer;
    const shown = describeHeld(request, isPage ? undefined : answer);
    const isBlamed = this.#guard.heldInNetwork(shown, isRehearsal ? request : undefined);
    // It may be the user's own write, from a queue that drops whatever the server refuses.
    if (!isBlamed && isWorkers && !isRehearsal) return 'offline';
    return isPage && !isRehearsal ? 204 : answer;
  }

  readonly #usesWorker = (url: string): boolean => {
    const origin = originOf(url.replace(/^blob:/, ''));
    return !origin || this.#page.frames().some((frame) => originOf(frame.url()) === origin);
  };

  /** No request is paused for a socket's message, so a worker must not have a socket. */
  async #sealSockets(): Promise<string | undefined> {
    const { browser, devtools, contextId } = await this.#connect();
    const tab = { contextId, usesWorker: this.#usesWorker };
    const workers = await browser.workersOf(tab, 'worker', 'shared_worker', 'service_worker');
    const found = await Promise.all(
      workers.map((worker) => inWorker(browser.devtools, worker, sealSockets)),
    );
    if (found.includes('open'))
      return 'a worker of its page has a socket open, whose messages cannot be held';
    await devtools.send('Network.enable', { maxTotalBufferSize: 0 });
    await devtools.send('Network.emulateNetworkConditionsByRule', {
      offline: true,
      matchedNetworkConditions: NO_SOCKETS,
    });
    this.#page.on('websocket', (socket: WebSocket) => {
      this.#guard.heldInNetwork({ kind: 'socket', method: 'GET', url: socket.url(), held: true });
    });
    return undefined;
  }

  #connect(): Promise<Connection> {
    return (this.#connecting ??= (async () => {
      const context = this.#page.context();
      const owner = context.browser();
      if (!owner) throw new Error('This version of Playwright gives no access to its browser.');
      const [browser, devtools] = await Promise.all([
        BrowserGuard.of(owner),
        context.newCDPSession(this.#page),
      ]);
      const { targetId, browserContextId } = (await devtools.send('Target.getTargetInfo'))
        .targetInfo;
      return { browser, devtools, targetId, contextId: browserContextId };
    })());
  }
}

function hasFrame({ frame, childFrames = [] }: FrameTree, id: string): boolean {
  return frame.id === id || childFrames.some((child) => hasFrame(child, id));
}
