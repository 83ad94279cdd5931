import { documentsOf, trustedPatterns } from '../documents.ts';

type Counts = Record<string, number>;

const keyOf = (tabId: number): string => `counts:${tabId}`;

/**
 * Shows the sum of a tab's trusted documents, after taking in new counts. The counts are kept in
 * session storage, since this worker may be stopped at any time.
 */
export function updateBadge(tabId: number, news: Counts = {}): Promise<void> {
  const key = keyOf(tabId);
  return navigator.locks.request(key, async () => {
    const stored = await chrome.storage.session.get<Record<string, Counts | undefined>>(key);
    const known = { ...stored[key], ...news };
    if (!stored[key] && !Object.values(known).some(Boolean)) return;
    const shown = (await documentsOf(tabId, await trustedPatterns())).flatMap(
      ({ documentId, barrier }) => (barrier || !known[documentId] ? [] : [documentId]),
    );
    const total = shown.reduce((sum, documentId) => sum + known[documentId]!, 0);
    if (total === 0) await chrome.storage.session.remove(key);
    else
      await chrome.storage.session.set({
        [key]: Object.fromEntries(shown.map((id) => [id, known[id]])),
      });
    const text = total > 999 ? '999+' : String(total || '');
    // The tab may have closed meanwhile.
    await chrome.action.setBadgeText({ tabId, text }).catch(() => {});
  });
}
