import type { DocumentInfo } from '../src/core/calls/host/page-document.ts';
import { isTrusted, originOf } from '../src/core/base/sites.ts';

const WEB_STORE = /^https:\/\/(?:chromewebstore\.google\.com|chrome\.google\.com\/webstore)/;

export async function trustedPatterns(): Promise<string[]> {
  return (await chrome.permissions.getAll()).origins ?? [];
}

/** The documents that a tab shows now, the top one first, as the browser tells of them. */
export async function documentsOf(
  tabId: number,
  trusted: readonly string[],
): Promise<DocumentInfo[]> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
  const origins = new Map<number, string | undefined>();
  return frames
    .filter((frame) => frame.documentLifecycle === 'active')
    .sort((a, b) => a.frameId - b.frameId)
    .flatMap(({ frameId, parentFrameId, documentId, url }) => {
      const isTop = parentFrameId < 0;
      const own = WEB_STORE.test(url) ? undefined : originOf(url);
      const origin = url.startsWith('about:') ? origins.get(parentFrameId) : own;
      origins.set(frameId, origin);
      if (!origin && !isTop) return [];
      const barrier = origin
        ? isTrusted(trusted, origin)
          ? undefined
          : 'untrusted'
        : 'restricted';
      return {
        frameId: String(frameId),
        parentId: isTop ? undefined : String(parentFrameId),
        documentId,
        url,
        origin: origin ?? '',
        barrier,
      };
    });
}
