import type { HostMessage, ProbeMessage } from '../core/protocol/messages.ts';
import type { Catalog } from './catalog.ts';
import { watchFollowUp } from './follow-up.ts';
import { clip, threw } from './outcomes.ts';

/** The calls that a host has asked for in this document. */
export class HostCalls {
  readonly #catalog: Catalog;
  readonly #send: (message: ProbeMessage) => void;
  readonly #cancellers = new Map<string, () => void>();
  #followedUp: Promise<unknown> = Promise.resolve();

  constructor(catalog: Catalog, send: (message: ProbeMessage) => void) {
    this.#catalog = catalog;
    this.#send = send;
  }

  start({ id, toolId, args, followUp }: Extract<HostMessage, { type: 'call' }>): void {
    const entry = this.#catalog.entries.get(toolId);
    if (!entry) {
      const note = 'The tool was removed just before the call, and was not called.';
      return this.#send({ type: 'ended', id, execution: { kind: 'gone', unsent: true, note } });
    }
    const controller = new AbortController();
    const waitForFollowUp = followUp ? watchFollowUp({ requests: true }) : undefined;
    const tell = (message: ProbeMessage): void => {
      if (this.#cancellers.has(id)) this.#send(message);
    };
    const close = (): void => {
      if (!this.#cancellers.delete(id) || !waitForFollowUp) return;
      this.#followedUp = waitForFollowUp();
    };
    const finish = (message: ProbeMessage): void => {
      tell(message);
      close();
    };
    this.#cancellers.set(id, () => {
      close();
      controller.abort();
    });
    try {
      entry.run({
        args,
        signal: controller.signal,
        end: (execution) => finish({ type: 'ended', id, execution }),
        waiting: () => tell({ type: 'waiting', id }),
        submitted: (target) => tell({ type: 'submitted', id, target: clip(target) }),
        navigated: () => finish({ type: 'navigated', id }),
      });
    } catch (error) {
      finish({ type: 'ended', id, execution: threw(error) });
    }
  }

  cancel(id: string): void {
    this.#cancellers.get(id)?.();
  }

  /** Resolves once the timers and requests of the latest call are done. */
  followedUp(): Promise<unknown> {
    return this.#followedUp;
  }
}
