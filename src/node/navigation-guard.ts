import type { CDPSession } from 'playwright-core';
import type { Refuses } from '../core/runs/map/app.ts';

/** Stands in for a refused page. After an aborted request, the load would wait until its limit. */
const BLANK = {
  responseCode: 200,
  responseHeaders: [{ name: 'content-type', value: 'text/html' }],
  body: '',
};

/**
 * Judges each address that a tab's top frame goes to, before it is requested. Playwright's own
 * routing follows a redirect without asking, whereas the DevTools protocol pauses at every hop.
 */
export class NavigationGuard {
  /** The reason for the first refusal since `judgeBy`. */
  refusal?: string;
  readonly #devtools: CDPSession;
  #refuses?: Refuses;
  #latest?: string;

  private constructor(devtools: CDPSession) {
    this.#devtools = devtools;
  }

  static async start(devtools: CDPSession): Promise<NavigationGuard> {
    const guard = new NavigationGuard(devtools);
    const top = (await devtools.send('Page.getFrameTree')).frameTree.frame.id;
    devtools.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
      const answer =
        frameId === top && guard.#stops(request.url + (request.urlFragment ?? ''))
          ? devtools.send('Fetch.fulfillRequest', { requestId, ...BLANK })
          : devtools.send('Fetch.continueRequest', { requestId });
      // It fails only if the request has been cancelled meanwhile.
      answer.catch(() => {});
    });
    await Promise.all([
      devtools.send('Network.enable', { maxTotalBufferSize: 0 }),
      devtools.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] }),
    ]);
    return guard;
  }

  /** It holds until the next call, since a page may still redirect while its tab is idle. */
  async judgeBy(refuses: Refuses | undefined): Promise<void> {
    this.#refuses = refuses;
    this.refusal = this.#latest = undefined;
    // What a service worker requests is not paused, so the page loads as on a first visit.
    await this.#bypassWorker(refuses !== undefined);
  }

  #stops(url: string): boolean {
    // A page that needs its worker, as one with mocked requests does, reloads until it has it.
    if (url === this.#latest) this.#bypassWorker(false).catch(() => {});
    this.#latest = url;
    const reason = this.#refuses?.(url);
    this.refusal ??= reason;
    return reason !== undefined;
  }

  async #bypassWorker(bypass: boolean): Promise<void> {
    await this.#devtools.send('Network.setBypassServiceWorker', { bypass });
  }
}
