import type { ProbedPage } from '../../src/core/calls/host/probed-page.ts';
import { injectScripts } from '../scripts.ts';

/** The port to one document. Chrome routes it by the document's id, so no page can be another. */
export class DocumentPort {
  /** Nothing answers, even after the scripts were put in: an error page, or a crashed one. */
  broken = false;

  readonly #tab: { id: number; host: ProbedPage };
  readonly #documentId: string;
  readonly #onLost: () => void;
  #port?: chrome.runtime.Port;
  #closed = false;

  constructor(tab: { id: number; host: ProbedPage }, documentId: string, onLost: () => void) {
    this.#tab = tab;
    this.#documentId = documentId;
    this.#onLost = onLost;
    this.#connect({ injected: false });
  }

  close(): void {
    this.#closed = true;
    this.#port?.disconnect();
  }

  #connect({ injected }: { injected: boolean }): void {
    if (this.#closed) return;
    const { id, host } = this.#tab;
    const documentId = this.#documentId;
    const port = (this.#port = chrome.tabs.connect(id, { documentId }));
    const receive = host.connect(documentId, (chunk) => port.postMessage(chunk));
    let heard = false;
    port.onMessage.addListener((chunk) => {
      heard = true;
      receive(chunk);
    });
    port.onDisconnect.addListener(() => {
      // Unless it is read, Chrome reports the reason as an error.
      void chrome.runtime.lastError;
      host.disconnect(documentId);
      if (heard) this.#onLost();
      if (injected && !heard) return this.#giveUp();
      injectScripts(id, documentId).then(
        () => this.#connect({ injected: true }),
        () => this.#giveUp(),
      );
    });
  }

  #giveUp(): void {
    this.broken = true;
    if (!this.#closed) this.#onLost();
  }
}
