import type { BrowserContext, CDPSession, Page, Worker } from 'playwright-core';
import { InputError, messageOf } from '../../core/base/errors.ts';

/** The extension, loaded into a browser over the DevTools protocol: Chrome ignores the flag for it. */
export class LoadedExtension {
  static readonly FLAGS: string[] = ['--enable-unsafe-extension-debugging'];

  readonly id: string;
  readonly #context: BrowserContext;
  readonly #session: CDPSession;

  private constructor(context: BrowserContext, session: CDPSession, id: string) {
    this.#context = context;
    this.#session = session;
    this.id = id;
  }

  static async load(context: BrowserContext, path: string): Promise<LoadedExtension> {
    const session = await context.browser()!.newBrowserCDPSession();
    const { id } = await session
      .send('Extensions.loadUnpacked', { path })
      .catch((error: unknown) => {
        throw new InputError(`Chrome did not load the extension in ${path}: ${messageOf(error)}`);
      });
    const extension = new LoadedExtension(context, session, id);
    await extension.worker();
    return extension;
  }

  async worker(): Promise<Worker> {
    const isOurs = (worker: Worker): boolean => new URL(worker.url()).host === this.id;
    return (
      this.#context.serviceWorkers().find(isOurs) ??
      this.#context.waitForEvent('serviceworker', isOurs)
    );
  }

  /** Evaluates an expression in a page of the extension, as if from a click. */
  async evaluate<T>(page: Page, expression: string): Promise<T> {
    const url = `chrome-extension://${this.id}/manifest.json`;
    if (page.url() !== url) await page.goto(url);
    return page.evaluate<T>(expression);
  }

  /** Answers Chrome's permission prompt in advance, since no program can click it. Pins the button. */
  async preapprove(page: Page, patterns: readonly string[]): Promise<void> {
    await page.goto('chrome://extensions');
    await page.evaluate(`(async () => {
      const api = chrome.developerPrivate;
      await api.updateProfileConfiguration({ inDeveloperMode: true });
      await api.updateExtensionConfiguration({ extensionId: '${this.id}', pinnedToToolbar: true });
      for (const pattern of ${JSON.stringify(patterns)}) await api.addHostPermission('${this.id}', pattern);
    })()`);
  }

  /** Trusts sites, using `page` to do it. Resolves once their new pages will get the probe. */
  async trust(page: Page, patterns: readonly string[]): Promise<void> {
    await this.preapprove(page, patterns);
    await this.grant(page, patterns);
  }

  /** The same as `trust`, for sites that are already approved. */
  async grant(page: Page, patterns: readonly string[]): Promise<void> {
    await this.evaluate(
      page,
      `(async () => {
        await chrome.permissions.request({ origins: ${JSON.stringify(patterns)} });
        const { origins } = await chrome.permissions.getAll();
        for (const limit = Date.now() + 10000; Date.now() < limit; ) {
          const scripts = await chrome.scripting.getRegisteredContentScripts();
          if (scripts.length > 0 && origins.every((origin) => scripts[0].matches.includes(origin))) return;
          await new Promise((resolve) => setTimeout(resolve, 10));
        }
        throw new Error('The extension did not register its scripts within 10 s.');
      })()`,
    );
  }

  /** Clicks the toolbar button, in the window of the tab that shows `page`. */
  async clickToolbar(page: Page): Promise<void> {
    const { targetInfos } = await this.#session.send('Target.getTargets', {
      filter: [{ type: 'tab' }],
    });
    const tab = targetInfos.find(({ url }) => url === page.url()) ?? targetInfos[0]!;
    await this.#session.send('Extensions.triggerAction', { id: this.id, targetId: tab.targetId });
  }
}
