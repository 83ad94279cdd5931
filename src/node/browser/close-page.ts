import type { Page } from 'playwright-core';
import { untilClosed } from '../../core/calls/host/close-tab.ts';

/** Closes a tab, even one that is navigating. */
export function closePage(page: Page): Promise<void> {
  // A second `page.close()` would only wait for the first.
  return untilClosed(page.close(), async () => {
    const session = await page.context().newCDPSession(page);
    const { targetInfo } = await session.send('Target.getTargetInfo');
    await session.send('Target.closeTarget', { targetId: targetInfo.targetId });
  });
}
