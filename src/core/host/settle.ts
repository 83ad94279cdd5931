import { LIMITS } from '../limits.ts';
import { until } from '../tools/until.ts';
import { statusOf, type PageDocument } from './page-document.ts';
import type { PageState } from './page-state.ts';

/** Waits until every readable document has loaded and says that it is idle. False at the limit. */
export async function settle(page: PageState, stop?: AbortSignal): Promise<boolean> {
  const limit = AbortSignal.timeout(LIMITS.settleMs);
  const signal = stop ? AbortSignal.any([stop, limit]) : limit;
  const asked = new Set<PageDocument['link']>();

  const underWay = (each: PageDocument): boolean => {
    // An untrusted frame, such as an advert, may navigate for ever.
    const matters = each.parentId === undefined || !each.barrier;
    return statusOf(each) === 'connecting' || (matters && page.navigating.has(each.frameId));
  };

  while (await until(page, () => !page.documents.some(underWay), signal)) {
    const links = page.documents.flatMap((each) =>
      statusOf(each) === 'ready' && !asked.has(each.link) ? [each.link!] : [],
    );
    if (signal.aborted) break;
    if (links.length === 0) return true;
    for (const link of links) asked.add(link);
    await Promise.all(links.map((link) => link.ask('settle', signal)));
  }
  return false;
}
