import { randomUUID } from 'node:crypto';
import type { BrowserContext, Disposable, Page } from 'playwright-core';
import { FollowedPage, type FollowOptions } from './followed-page.ts';
import probeScript from './probe-entry.ts?source';
import type { ProbeSetup } from './probe-entry.ts';

export interface Probing {
  /** Gives a page's host. */
  follow: (page: Page) => FollowedPage;
  /** Takes the probe out of pages to come, and quiets it in those that are open. */
  remove(): Promise<void>;
}

/**
 * Has the probe start in every trusted document of a browser context of ours, or of one page in
 * somebody else's. In that case the page's pop-ups get it too, and no other tab does.
 */
export async function probePages(
  scope: BrowserContext | Page,
  options: FollowOptions,
): Promise<Probing> {
  const { origins, followsTop } = options;
  const binding = `__toolscope${randomUUID().slice(0, 8)}`;
  const setup: ProbeSetup = { binding, secret: randomUUID(), origins, followsTop };
  // The name lets the probe leave its own frames out of stack traces.
  const start = `${probeScript}.start(${JSON.stringify(setup)});\n//# sourceURL=toolscope:probe\n`;
  const followed = new Map<Page, FollowedPage>();
  const installed: Disposable[] = [];
  const isOnePage = 'mainFrame' in scope;

  function follow(page: Page): FollowedPage {
    if (followed.has(page)) return followed.get(page)!;
    const tab = new FollowedPage(page, options, (popup) => {
      if (isOnePage) void install(popup).catch(() => {});
      return follow(popup);
    });
    followed.set(page, tab);
    page.once('close', () => followed.delete(page));
    return tab;
  }

  async function install(into: BrowserContext | Page): Promise<void> {
    installed.push(
      await into.exposeBinding(binding, ({ page, frame }, secret: unknown, chunk: unknown) => {
        if (secret === setup.secret && !isRemoved) follow(page).receive(frame, chunk);
      }),
      await into.addInitScript(start),
    );
    if ('mainFrame' in into) await follow(into).inTrustedFrames(start);
  }

  let isRemoved = false;
  await install(scope);
  return {
    follow,
    async remove() {
      isRemoved = true;
      const stop = `void window[Symbol.for('toolscope.events')]?.dispatchEvent(new Event('toolscope:stop:${binding}'))`;
      await Promise.allSettled([
        ...[...followed.values()].map((tab) => tab.inTrustedFrames(stop).finally(() => tab.stop())),
        ...installed.map((each) => each.dispose()),
      ]);
    },
  };
}
