import { randomUUID } from 'node:crypto';
import type { BrowserContext, Page } from 'playwright-core';
import { FollowedPage } from './followed-page.ts';
import probeScript from './probe-entry.ts?source';

/** Has the probe start in every document of these origins. Gives the way to a page's host. */
export async function probePages(
  context: BrowserContext,
  origins: string[],
): Promise<(page: Page) => FollowedPage> {
  const followed = new WeakMap<Page, FollowedPage>();
  const follow = (page: Page): FollowedPage => {
    if (followed.has(page)) return followed.get(page)!;
    const tab = new FollowedPage(page, origins);
    followed.set(page, tab);
    page.on('popup', (popup) => tab.host.addOpened(follow(popup).host));
    return tab;
  };

  const setup = { binding: '__toolscope', secret: randomUUID(), origins };
  await context.exposeBinding(setup.binding, ({ page, frame }, secret: unknown, chunk: unknown) => {
    if (secret === setup.secret) follow(page).receive(frame, chunk);
  });
  // The name lets the probe leave its own frames out of stack traces.
  await context.addInitScript(
    `${probeScript}.start(${JSON.stringify(setup)});\n//# sourceURL=toolscope:probe\n`,
  );
  return follow;
}
