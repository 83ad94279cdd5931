import { CLAIM_PORT, type Claim } from '../messages.ts';

/** A worker that a guarded call gave work to may write a little after its panel has closed. */
const CLOSED_MS = 3000;
/** Each panel that is still open has named its rules again by then. */
const STARTED_MS = 7000;

/** Once a panel has closed, closes the tabs of its runs, and removes the rules that would go on holding writes. */
export function clearAbandoned(): void {
  const claims = new Map<chrome.runtime.Port, Claim>();
  const sweep = async (): Promise<void> => {
    const rules = await chrome.declarativeNetRequest.getSessionRules();
    const claimed = new Set([...claims.values()].flatMap(({ ruleIds = [] }) => ruleIds));
    const removeRuleIds = rules.map(({ id }) => id).filter((id) => !claimed.has(id));
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds });
  };
  setTimeout(sweep, STARTED_MS);
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== CLAIM_PORT) return;
    port.onMessage.addListener((claim: Claim) => claims.set(port, claim));
    port.onDisconnect.addListener(() => {
      const { tabId } = claims.get(port) ?? {};
      if (tabId !== undefined) chrome.tabs.remove(tabId).catch(() => {});
      setTimeout(() => claims.delete(port) && void sweep(), CLOSED_MS);
    });
  });
}
