import { createStore } from 'zustand';
import type { Sites } from '../../src/ui/services.ts';
import { trustedPatterns } from '../documents.ts';

export async function createSites(): Promise<Sites> {
  const trusted = createStore<readonly string[]>(() => []);
  const refresh = async (): Promise<void> => trusted.setState(await trustedPatterns(), true);
  chrome.permissions.onAdded.addListener(refresh);
  chrome.permissions.onRemoved.addListener(refresh);
  await refresh();
  return {
    trusted,
    trust: (pattern) => chrome.permissions.request({ origins: [pattern] }),
    async revoke(pattern) {
      await chrome.permissions.remove({ origins: [pattern] });
      await refresh();
    },
  };
}
