import type { CountMessage } from '../messages.ts';
import { updateScripts } from '../scripts.ts';
import { updateBadge } from './badge.ts';
import { clearAbandoned } from './abandoned.ts';
import { applyTrust, rememberTrust } from './trust.ts';

void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
void chrome.action.setBadgeBackgroundColor({ color: '#1558d6' });
// The API keys are there, and by default content scripts could read them.
void chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });

clearAbandoned();
chrome.runtime.onInstalled.addListener(applyTrust);
// A panel is still listed for a moment after it has closed.
chrome.sidePanel.onClosed.addListener(() => setTimeout(updateScripts, 500));
chrome.runtime.onStartup.addListener(applyTrust);
for (const event of [chrome.permissions.onAdded, chrome.permissions.onRemoved]) {
  event.addListener(() => Promise.all([rememberTrust(), applyTrust()]));
}

chrome.runtime.onMessage.addListener(({ type, tools }: CountMessage, { tab, documentId }) => {
  if (type !== 'count' || !Number.isSafeInteger(tools) || tools < 0) return;
  if (tab?.id !== undefined && documentId) void updateBadge(tab.id, { [documentId]: tools });
});
chrome.tabs.onRemoved.addListener((tabId) => updateBadge(tabId));
