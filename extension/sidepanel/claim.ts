import { CLAIM_PORT, type Claim } from '../messages.ts';

/** The service worker forgets a claim when it sleeps, so it hears again this often. */
export const REMIND_MS = 5000;

/** Tells the service worker what to clear away if this panel closes. */
export class ClaimPort {
  #port?: chrome.runtime.Port;

  send(claim: Claim): void {
    if (!this.#port) {
      const port = (this.#port = chrome.runtime.connect({ name: CLAIM_PORT }));
      port.onDisconnect.addListener(() => this.#port === port && (this.#port = undefined));
    }
    this.#port.postMessage(claim);
  }

  close(): void {
    this.#port?.disconnect();
    this.#port = undefined;
  }
}

/** Has a tab closed along with the panel. Gives the way to withdraw that. */
export function closeWithPanel(tabId: number): () => void {
  const port = new ClaimPort();
  port.send({ tabId });
  const reminder = setInterval(() => port.send({ tabId }), REMIND_MS);
  return () => {
    clearInterval(reminder);
    port.send({});
    port.close();
  };
}
