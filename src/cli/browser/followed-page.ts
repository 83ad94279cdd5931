import { randomUUID } from 'node:crypto';
import type { Frame, Page, Request } from 'playwright-core';
import type { DocumentInfo } from '../../core/host/page-document.ts';
import { ProbedPage } from '../../core/host/probed-page.ts';
import { originOf } from '../../core/sites.ts';

interface FrameState {
  frameId: string;
  documentId: string;
  /** Set once the document's probe has spoken. */
  receive?: (chunk: unknown) => void;
  navigation?: Request;
  /** Keeps the chunks for one document in order. */
  sending: Promise<unknown>;
}

const DISPATCH = (detail: string): boolean =>
  performance.dispatchEvent(new CustomEvent('toolscope:to-probe', { detail }));

/** Keeps a host true to a Playwright page, as the extension's `BrowserTab` does to a tab. */
export class FollowedPage {
  readonly host: ProbedPage = new ProbedPage();
  readonly page: Page;
  readonly #origins: string[];
  readonly #states = new WeakMap<Frame, FrameState>();
  #frameCount = 0;
  #crashed = false;

  constructor(page: Page, origins: string[]) {
    this.page = page;
    this.#origins = origins;
    page.on('request', (request) => this.#onNavigation(request, 'started'));
    page.on('requestfailed', (request) => {
      // Any other failure shows an error page, which is a new document.
      if (request.failure()?.errorText === 'net::ERR_ABORTED')
        this.#onNavigation(request, 'abandoned');
    });
    page.on('framenavigated', (frame) => this.#onNavigated(frame));
    page.on('framedetached', () => this.#show());
    page.on('close', () => this.#show());
    page.on('crash', () => {
      this.#crashed = true;
      this.#show();
    });
    this.#show();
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

  #onNavigation(request: Request, step: 'started' | 'abandoned'): void {
    if (!request.isNavigationRequest() || request.serviceWorker()) return;
    const state = this.#stateOf(request.frame());
    if (step === 'abandoned' && state.navigation !== request) return;
    state.navigation = step === 'started' ? request : undefined;
    this.host.setNavigation(state.frameId, step);
  }

  /** Playwright tells of a route change in the same way as of a new document. */
  #onNavigated(frame: Frame): void {
    const state = this.#stateOf(frame);
    const [url] = frame.url().split('#');
    const committed = state.navigation?.url().split('#')[0] === url || !originOf(frame.url());
    if (committed) this.#newDocument(state);
    this.#show();
    if (!committed) return;
    state.navigation = undefined;
    this.host.setNavigation(state.frameId, 'committed');
  }

  #show(): void {
    const frames = this.page.isClosed() ? [] : this.page.frames();
    this.host.setDocuments(frames.flatMap((frame) => this.#infoOf(frame) ?? []));
  }

  #infoOf(frame: Frame): DocumentInfo | undefined {
    const { frameId, documentId, navigation } = this.#stateOf(frame);
    const parent = frame.parentFrame();
    const url = frame.url();
    // A frame that is yet to load its first address has no document worth waiting for.
    if (parent && (url === '' || frame.isDetached())) return undefined;
    const origin =
      url.startsWith('about:') && parent ? this.#infoOf(parent)?.origin : originOf(url);
    const failed = this.#crashed || url.startsWith('chrome-error:');
    if (!origin && parent && !failed) return undefined;
    const barrier = origin
      ? this.#origins.includes(origin)
        ? undefined
        : 'untrusted'
      : 'restricted';
    return {
      frameId,
      parentId: parent ? this.#stateOf(parent).frameId : undefined,
      documentId,
      url: failed ? (navigation?.url() ?? url) : url,
      origin: origin ?? '',
      barrier: failed ? 'broken' : barrier,
    };
  }
}
