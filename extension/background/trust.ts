import { documentsOf, trustedPatterns } from '../documents.ts';
import type { RevokedMessage } from '../messages.ts';
import { injectScripts, updateScripts } from '../scripts.ts';
import { updateBadge } from './badge.ts';

/** Makes the scripts follow the allowlist, in pages to come and in those that are open. */
export async function applyTrust(): Promise<void> {
  const trusted = await updateScripts();
  for (const { id } of await chrome.tabs.query({ discarded: false })) {
    if (id === undefined) continue;
    for (const { documentId, barrier } of await documentsOf(id, trusted)) {
      // Not awaited: a stuck page never answers, and most have no relay that could.
      if (!barrier) injectScripts(id, documentId).catch(() => {});
      else if (barrier === 'untrusted') {
        chrome.tabs
          .sendMessage<RevokedMessage>(id, { type: 'revoked' }, { documentId })
          .catch(() => {});
      }
    }
    await updateBadge(id);
  }
}

/**
 * Chrome forgets the permissions of an extension that `toolscope open` loaded, but not its storage.
 * That command alone reads this copy, to grant them again.
 */
export function rememberTrust(): Promise<void> {
  return navigator.locks.request('remember', async () =>
    chrome.storage.local.set({ granted: { version: 1, patterns: await trustedPatterns() } }),
  );
}
