import { RULES_PORT } from '../messages.ts';

/** A worker that a guarded call gave work to may write a little after its panel has closed. */
const CLOSED_MS = 3000;
/** Each panel that is still open has named its rules again by then. */
const STARTED_MS = 7000;

/** Removes the network rules of a panel that has closed, which would go on holding a tab's writes. */
export function clearAbandonedRules(): void {
  const claims = new Map<chrome.runtime.Port, number[]>();
  const sweep = async (): Promise<void> => {
    const rules = await chrome.declarativeNetRequest.getSessionRules();
    const claimed = new Set([...claims.values()].flat());
    const removeRuleIds = rules.map(({ id }) => id).filter((id) => !claimed.has(id));
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds });
  };
  setTimeout(sweep, STARTED_MS);
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== RULES_PORT) return;
    port.onMessage.addListener((ids: number[]) => claims.set(port, ids));
    port.onDisconnect.addListener(() => {
      setTimeout(() => claims.delete(port) && void sweep(), CLOSED_MS);
    });
  });
}
