import type { CDPSession } from 'playwright-core';
import { learnLogin } from '../../core/calls/call-secrets.ts';
import { InputError } from '../../core/base/errors.ts';
import { LIMITS } from '../../core/base/limits.ts';
import { withinReadLimit } from '../../core/runs/lint/markup.ts';
import type { MarkupHost } from '../../core/runs/lint/read-markup.ts';
import { originOf, withoutQuery } from '../../core/base/sites.ts';
import type { FetchSource } from '../../core/calls/source-maps/script.ts';
import { endOf } from '../browser/browser-end.ts';
import type { FollowedPage } from '../browser/followed-page.ts';
import { readHeaders } from '../browser/headers.ts';
import type { PageErrorListener } from '../browser/page-errors.ts';
import type { Tabs } from '../browser/tabs.ts';
import type { TargetOptions } from '../options.ts';
import type { GotoOptions } from '../types.ts';
import { loadPage, unlessAborted, type LoadOptions } from './load-page.ts';
import { withoutLogin } from './page-url.ts';
import type { Setup } from './setup.ts';
import type { ForkOptions, Target } from './target.ts';

/** What a page target shares with its forks. */
interface Site {
  tabs: Tabs;
  /** The tabs' browser or context closes with this target. */
  ownsTabs: boolean;
  /** Where the session began. An attached page has no such address. */
  url?: string;
  origins: string[];
  setup?: Setup;
  options: TargetOptions;
}

/** A page, in one tab at a time. It closes only the tabs that it opened. */
export class PageTarget implements Target {
  readonly kind = 'page';
  readonly #site: Site;
  readonly #forks = new Set<PageTarget>();
  #onClose?: () => void;
  #tab: FollowedPage;
  /** Set if the latest load ran cached code. It resolves once the next one will not. */
  #staleLoad?: Promise<unknown>;
  /** The tab is the caller's own. */
  #isBorrowed: boolean;

  constructor(site: Site, tab: FollowedPage, { isBorrowed = false } = {}) {
    this.#site = site;
    this.#tab = tab;
    this.#isBorrowed = isBorrowed;
  }

  /** Opens a tab and loads it. If that fails, nothing is left open. */
  static async open(site: Site, url: string, options: Partial<LoadOptions>): Promise<PageTarget> {
    let target: PageTarget | undefined;
    try {
      target = new PageTarget(site, await site.tabs.newTab());
      await target.#start(url, options);
      return target;
    } catch (error) {
      await (target?.close() ?? (site.ownsTabs && site.tabs.close()));
      throw error;
    }
  }

  get host(): MarkupHost {
    return this.#tab.host;
  }

  get sharesStorage(): boolean {
    return this.#site.tabs.sharesStorage;
  }

  get isBorrowed(): boolean {
    return this.#isBorrowed;
  }

  get hasCrashed(): boolean {
    return this.#tab.hasCrashed;
  }

  /** Rejects once the browser has gone. Playwright never answers some requests that were on their way. */
  whileBrowserLives<T>(work: () => Promise<T>): Promise<T> {
    return unlessAborted(endOf(this.#tab.page.context().browser()), work);
  }

  /** A new DevTools session, which ends with the tab. */
  devtools(): Promise<CDPSession> {
    const { page } = this.#tab;
    return page.context().newCDPSession(page);
  }

  /** For somebody who edits the page: the tab bypasses its caches, and reports its errors. */
  async develop(listener: PageErrorListener): Promise<void> {
    const { watchPageErrors } = await import('../browser/page-errors.ts');
    const session = await this.devtools();
    await watchPageErrors(this.#tab, session, listener);
    let bypassed: Promise<unknown> | undefined;
    // A service worker that mocks the API must stay. One that serves the code from its cache must not.
    session.on('Network.responseReceived', ({ type, response }) => {
      const isCode = type === 'Document' || type === 'Script';
      if (bypassed || !isCode || response.serviceWorkerResponseSource !== 'cache-storage') return;
      bypassed = session.send('Network.setBypassServiceWorker', { bypass: true }).catch(() => {});
      this.#staleLoad = bypassed;
    });
    await session.send('Network.enable');
    await session.send('Network.setCacheDisabled', { cacheDisabled: true });
  }

  trusts(url: string): boolean {
    return this.#tab.trusts(originOf(url));
  }

  async goto(address: string, options: Partial<LoadOptions>): Promise<void> {
    const shown = this.#tab.page.url();
    const url = this.#resolve(address, originOf(shown) ? shown : this.#home);
    await this.#load(url, { expectsTools: false, ...options });
  }

  async restart(address?: string, options: GotoOptions = {}): Promise<void> {
    const url = this.#resolve(address ?? '', this.#home);
    const [earlier, wasBorrowed] = [this.#tab, this.#isBorrowed];
    await this.#site.tabs.login?.settled();
    // The new tab comes first, since a browser quits with its last one.
    this.#tab = await this.whileBrowserLives(() => this.#site.tabs.newTab());
    this.#isBorrowed = false;
    if (!wasBorrowed) await earlier.close();
    await this.#site.tabs.resetStorage(this.#tab);
    if (!this.sharesStorage) await earlier.host.guard.drop();
    await this.#start(url, { ...this.#firstLoad(address), ...options });
  }

  async fork({
    url: address,
    isolated,
    submit,
    initScript,
    ...options
  }: ForkOptions): Promise<Target> {
    await this.#site.tabs.login?.settled();
    const url = this.#resolve(address ?? '', this.#home);
    const load = { ...this.#firstLoad(address), expectsTools: address === undefined, ...options };
    const fork = await this.whileBrowserLives(async () =>
      PageTarget.open(
        { ...this.#site, ...(await this.#tabsOfFork(isolated, { submit, initScript })) },
        url,
        load,
      ),
    );
    this.#forks.add(fork);
    fork.#onClose = () => this.#forks.delete(fork);
    return fork;
  }

  async close(): Promise<void> {
    this.#onClose?.();
    const { tabs, ownsTabs } = this.#site;
    await Promise.all([...this.#forks].map((fork) => fork.close()));
    await this.whileBrowserLives(async () => tabs.login?.settled()).catch(() => {});
    // A context never closes while one of its pages keeps loading itself again.
    const isFork = this.#onClose !== undefined;
    if (!this.#isBorrowed && (isFork || !ownsTabs || tabs.leavesTabsOpen)) await this.#tab.close();
    // A worker outlives the session here, and may yet act on what a guarded call told it.
    if (tabs.leavesTabsOpen) await this.#tab.host.guard.lift();
    if (ownsTabs) await tabs.close();
  }

  /** For a tab that goes on to another route. A login that was renewed there is saved first. */
  async clearTabStorage(): Promise<void> {
    await this.#site.tabs.login?.settled();
    await this.evaluate('sessionStorage.clear()');
  }

  /** Evaluates an expression in the top frame. The page can forge its value. */
  async evaluate(script: string): Promise<unknown> {
    if (!this.trusts(this.#tab.page.url())) throw new InputError('The page is not trusted.');
    return withinReadLimit(this.#tab.page.evaluate(script));
  }

  /** The top document's `Origin-Trial` header, or empty text. It is unknown if the load was not seen. */
  get trialHeader(): string | undefined {
    const headers = this.#tab.response?.headers();
    return headers && (headers['origin-trial'] ?? '');
  }

  /** Fetches a script or a source map from a trusted origin, with the page's cookies and headers. */
  readonly fetchSource: FetchSource = async (url) => {
    if (!this.trusts(url)) return undefined;
    if (url.startsWith('file:')) return (await import('../sources.ts')).fetchFile(url);
    const { header, masker, ignoreHttpsErrors } = this.#site.options;
    const response = await this.#tab.page.request.get(url, {
      headers: Object.fromEntries(readHeaders(header, masker)),
      ignoreHTTPSErrors: ignoreHttpsErrors,
      // A redirect could lead to an origin that is not trusted.
      maxRedirects: 0,
      timeout: LIMITS.pendingMs,
    });
    const text = response.ok() ? await response.text() : undefined;
    const headers = response.headers();
    await response.dispose();
    return text === undefined ? undefined : { text, header: (name) => headers[name] };
  };

  async #tabsOfFork(
    isolated: ForkOptions['isolated'],
    { submit, initScript }: Pick<ForkOptions, 'submit' | 'initScript'>,
  ): Promise<Partial<Site>> {
    const { tabs, setup, options, origins } = this.#site;
    if (isolated !== 'copy' && (isolated !== 'always' || tabs.isolated)) {
      // A setup that logs in expects to start logged out.
      const own = isolated || setup ? await tabs.isolated?.() : undefined;
      return { tabs: own ?? tabs, ownsTabs: own !== undefined };
    }
    const { copyTabs } = await import('../browser/copy-tabs.ts');
    const { page } = this.#tab;
    const trusted = this.trusts(page.url())
      ? [...new Set([...origins, originOf(page.url())!])]
      : origins;
    const headers = readHeaders(options.header, options.masker);
    const copy = await copyTabs(page, tabs.login, {
      ...options,
      ...(submit && { submit }),
      origins: trusted,
      headers,
    });
    // The setup finds the storage that it would in the original, and the page gets the copy.
    const prepare: Setup = async (own) => {
      if (tabs.sharesStorage) await copy.fill(own);
      await setup?.(own);
      if (!tabs.sharesStorage) await copy.fill(own);
      if (initScript) await own.addInitScript(initScript);
    };
    return { tabs: copy.tabs, ownsTabs: true, origins: trusted, setup: prepare };
  }

  get #home(): string {
    return this.#site.url ?? this.#tab.page.url();
  }

  /** What was said about the session's own address holds for that address alone. */
  #firstLoad(address: string | undefined): GotoOptions {
    const { waitFor, redirectsTo } = this.#site.options;
    return address === undefined ? { waitFor, redirectsTo } : {};
  }

  #resolve(address: string, base: string): string {
    const url = address === '' ? base : URL.parse(address, base)?.href;
    const origin = url && originOf(url);
    if (!origin) throw new InputError(`${address || base} is not an http, https or file address.`);
    if (this.#isBorrowed || this.#site.origins.includes(origin)) return url;
    throw new InputError(`${withoutQuery(url)} is not on a trusted origin. Add --trust ${origin}.`);
  }

  async #start(url: string, options: Partial<LoadOptions>): Promise<void> {
    const { page } = this.#tab;
    await unlessAborted(options.signal, async () => this.#site.setup?.(page));
    if (this.#site.setup) await learnLogin(this.#site.options.masker, this.#tab.host, true);
    if (options.load !== false) await this.#load(url, { ...options, newDocument: true });
  }

  async #load(url: string, options: Partial<LoadOptions>): Promise<void> {
    const { loadTimeout, headed, masker } = this.#site.options;
    await this.#tab.host.guard.beforeLoad(options.signal);
    const load = (): Promise<void> =>
      loadPage(this.#tab, withoutLogin(url), { loadTimeout, headed, ...options });
    await (this.#site.tabs.login?.inTurn(load) ?? load());
    const stale = this.#staleLoad;
    this.#staleLoad = undefined;
    if (stale) return stale.then(() => this.#load(url, options));
    await learnLogin(masker, this.#tab.host);
  }
}
