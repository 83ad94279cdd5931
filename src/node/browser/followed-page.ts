import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Frame, Page, Request, Response } from 'playwright-core';
import type { DocumentInfo } from '../../core/calls/host/page-document.ts';
import { LIMITS } from '../../core/base/limits.ts';
import { originOf } from '../../core/base/sites.ts';
import { closePage } from './close-page.ts';
import type { Trust } from './probe-entry.ts';
import { TabHost, type TabHostOptions } from './tab-host.ts';

export interface FollowOptions extends Trust, TabHostOptions {}

interface FrameState {
  frameId: string;
  documentId: string;
  /** Set once the document's probe has spoken. */
  receive?: (chunk: unknown) => void;
  navigation?: Request;
  /** The latest response to a navigation, and the one that the document came with. */
  answered?: Response;
  response?: Response;
  /** Keeps the chunks for one document in order. */
  sending: Promise<unknown>;
}

/** These last as long as the page does, or are answered to nobody. */
const STREAMS = ['websocket', 'eventsource', 'media', 'texttrack', 'ping', 'manifest', 'other'];

const DISPATCH = (detail: string): unknown =>
  (Reflect.get(window, Symbol.for('toolscope.events')) as EventTarget | undefined)?.dispatchEvent(
    new CustomEvent('toolscope:to-probe', { detail }),
  );

/** Forwards a Playwright page's frame, navigation and request events to its host. */
export class FollowedPage {
  readonly host: TabHost;
  readonly page: Page;
  /** The tabs that this one has opened, and that are still open. */
  readonly popups = new Set<FollowedPage>();
  readonly #trust: Trust;
  readonly #stops: (() => void)[] = [];
  readonly #states = new WeakMap<Frame, FrameState>();
  readonly #requests = new WeakMap<Request, () => void>();
  #frameCount = 0;
  #crashed = false;
  #stopped = false;

  constructor(page: Page, options: FollowOptions, followPopup: (popup: Page) => FollowedPage) {
    this.page = page;
    const responseOf = (frameId: string): Response | undefined => {
      const frame = this.frameOf(frameId);
      return frame && this.#stateOf(frame).response;
    };
    this.host = new TabHost(page, options, (frameId) => this.frameOf(frameId), responseOf);
    this.#trust = options;
    const listeners = {
      request: (request: Request) => this.#onRequest(request),
      response: (response: Response) => this.#onResponse(response),
      requestfinished: (request: Request) => this.#endRequest(request),
      requestfailed: (request: Request) => this.#onFailed(request),
      framenavigated: (frame: Frame) => this.#onNavigated(frame),
      framedetached: () => this.#show(),
      close: () => this.#show(),
      crash: () => {
        this.#crashed = true;
        this.#show();
      },
      popup: (popup: Page) => {
        const tab = followPopup(popup);
        this.popups.add(tab);
        popup.once('close', () => this.popups.delete(tab));
        this.host.addOpened(tab.host);
      },
    };
    for (const [event, listener] of Object.entries(listeners) as ['close', () => void][]) {
      page.on(event, listener);
      this.#stops.push(() => page.off(event, listener));
    }
    this.#show();
  }

  /** The response that the top document came with, if it was seen. */
  get response(): Response | undefined {
    return this.#stateOf(this.page.mainFrame()).response;
  }

  get hasCrashed(): boolean {
    return this.#crashed;
  }

  trusts(origin: string | undefined): boolean {
    const { origins, followsTop } = this.#trust;
    if (origin === undefined) return false;
    return (
      origins.includes(origin) || (followsTop === true && origin === originOf(this.page.url()))
    );
  }

  /** Evaluates a script in each frame that may be read. A frame that is leaving or stuck is skipped. */
  async inTrustedFrames(script: string): Promise<void> {
    const trusted = this.host.documents.filter(({ barrier }) => !barrier);
    const runs = trusted.map(async ({ frameId }) => this.frameOf(frameId)?.evaluate(script));
    await Promise.race([Promise.allSettled(runs), setTimeout(LIMITS.pendingMs, 0, { ref: false })]);
  }

  /** Stops following a page that stays open. */
  stop(): void {
    this.#stopped = true;
    for (const stop of this.#stops) stop();
    this.#show();
  }

  /** Closes the tab, and the tabs that it opened. */
  async close(): Promise<void> {
    await Promise.all([...[...this.popups].map((tab) => tab.close()), closePage(this.page)]);
  }

  frameOf(frameId: string): Frame | undefined {
    return this.page.frames().find((frame) => this.#stateOf(frame).frameId === frameId);
  }

  receive(frame: Frame, chunk: unknown): void {
    const state = this.#stateOf(frame);
    if (chunk !== null) return state.receive?.(chunk);
    if (state.receive) this.#newDocument(state);
    this.#show();
    state.receive = this.host.connect(state.documentId, (text) => {
      // It fails only if the document has gone, of which other events tell.
      state.sending = state.sending.then(() => frame.evaluate(DISPATCH, text)).catch(() => {});
    });
  }

  #stateOf(frame: Frame): FrameState {
    if (!this.#states.has(frame)) {
      const frameId = String(this.#frameCount++);
      this.#states.set(frame, { frameId, documentId: randomUUID(), sending: Promise.resolve() });
    }
    return this.#states.get(frame)!;
  }

  #newDocument(state: FrameState): void {
    Object.assign(state, {
      documentId: randomUUID(),
      receive: undefined,
      sending: Promise.resolve(),
    });
  }

  #onRequest(request: Request): void {
    const frame = frameOfRequest(request);
    if (!frame) return;
    const state = this.#stateOf(frame);
    if (request.isNavigationRequest()) {
      state.navigation = request;
      if (!request.redirectedFrom()) this.host.setNavigation(state.frameId, 'started');
    } else if (
      !STREAMS.includes(request.resourceType()) &&
      /^(?:https?|file):/.test(request.url())
    ) {
      const made = { method: request.method(), url: request.url(), body: request.postData() ?? '' };
      this.#requests.set(request, this.host.beginRequest(state.documentId, made));
    }
  }

  #onResponse(response: Response): void {
    const request = response.request();
    // Only the probe can tell whether a script reads this body whole, or as a stream.
    if (['fetch', 'xhr'].includes(request.resourceType())) this.#endRequest(request);
    const frame = request.isNavigationRequest() && frameOfRequest(request);
    if (frame) this.#stateOf(frame).answered = response;
  }

  #onFailed(request: Request): void {
    this.#endRequest(request);
    const frame = frameOfRequest(request);
    const state = frame && this.#stateOf(frame);
    // Any other failure of a navigation shows an error page, which is a new document.
    if (state?.navigation !== request || request.failure()?.errorText !== 'net::ERR_ABORTED')
      return;
    state.navigation = undefined;
    const wasAnswered = state.answered?.request() === request;
    this.host.setNavigation(state.frameId, wasAnswered ? 'abandoned' : 'interrupted');
  }

  #endRequest(request: Request): void {
    this.#requests.get(request)?.();
    this.#requests.delete(request);
  }

  /** Playwright tells of a route change in the same way as of a new document. */
  #onNavigated(frame: Frame): void {
    const state = this.#stateOf(frame);
    const [url] = frame.url().split('#');
    const committed = state.navigation?.url().split('#')[0] === url || !originOf(frame.url());
    if (committed) {
      this.#newDocument(state);
      state.response = state.answered?.request() === state.navigation ? state.answered : undefined;
    }
    this.#show();
    if (!committed) return;
    state.navigation = undefined;
    this.host.setNavigation(state.frameId, 'committed');
  }

  #show(): void {
    const frames = this.#stopped || this.page.isClosed() ? [] : this.page.frames();
    this.host.setDocuments(frames.flatMap((frame) => this.#infoOf(frame) ?? []));
  }

  #infoOf(frame: Frame): DocumentInfo | undefined {
    const { frameId, documentId, navigation, response } = this.#stateOf(frame);
    const parent = frame.parentFrame();
    const url = frame.url();
    // A frame that is yet to load its first address has no document worth waiting for.
    if (parent && (url === '' || frame.isDetached())) return undefined;
    const origin =
      url.startsWith('about:') && parent ? this.#infoOf(parent)?.origin : originOf(url);
    const failed = this.#crashed || url.startsWith('chrome-error:');
    if (!origin && parent && !failed) return undefined;
    const barrier = origin ? (this.trusts(origin) ? undefined : 'untrusted') : 'restricted';
    return {
      frameId,
      parentId: parent ? this.#stateOf(parent).frameId : undefined,
      documentId,
      url: failed ? (navigation?.url() ?? url) : url,
      origin: origin ?? '',
      barrier: failed ? 'broken' : barrier,
      httpStatus: response?.status(),
    };
  }
}

/** A service worker's request has no frame, and neither has the first one of a new tab. */
function frameOfRequest(request: Request): Frame | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}
