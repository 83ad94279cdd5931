import type { Page } from 'playwright-core';
import { InputError } from '../../core/base/errors.ts';
import { originOf, parseOrigin } from '../../core/base/sites.ts';
import { readHeaders } from '../browser/headers.ts';
import { guestTabs } from '../browser/tabs.ts';
import type { TargetOptions } from '../options.ts';
import { waitForTools } from './load-page.ts';
import { PageTarget } from './page-target.ts';
import type { Target } from './target.ts';

/** The caller's own page. They steer it, so whichever origin its top frame shows is trusted. */
export async function attachTo(page: Page, options: TargetOptions): Promise<Target> {
  if (page.isClosed()) throw new InputError('The page is closed.');
  const shown = originOf(page.url());
  const origins = [...(shown ? [shown] : []), ...(options.trust ?? []).map(parseOrigin)];
  const headers = readHeaders(options.header, options.masker);
  if (headers.length > 0 && origins.length === 0) {
    throw new InputError(
      'The page has not loaded yet, so name the origins that get the headers in "trust".',
    );
  }
  const tabs = guestTabs(page.context(), { ...options, origins, followsTop: true, headers });
  const tab = await tabs.adopt(page);
  const target = new PageTarget({ tabs, ownsTabs: true, origins, options }, tab, {
    isBorrowed: true,
  });
  try {
    if (shown) await waitForTools(tab.host, page.url(), options);
  } catch (error) {
    await target.close();
    throw error;
  }
  return target;
}
