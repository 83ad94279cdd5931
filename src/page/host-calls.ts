import type { HostMessage, ProbeMessage } from '../core/protocol/messages.ts';
import type { Execution } from '../core/tools/host.ts';
import type { Dialog } from '../core/tools/trace.ts';
import { clip } from '../core/wording.ts';
import type { Catalog } from './catalog.ts';
import { REMOVED, threw } from './outcomes.ts';

interface OpenCall {
  controller: AbortController;
  /** `waiting`: a form waits for its user. `navigated`: the host reads its result elsewhere. */
  state: 'running' | 'waiting' | 'navigated';
  sharesDialog?: boolean;
}

const SHARED = 'Another call was running too, and may be the one that opened the dialog.';

/** The calls that a host has asked for in this document. */
export class HostCalls {
  readonly #catalog: Catalog;
  readonly #send: (message: ProbeMessage) => void;
  readonly #open = new Map<string, OpenCall>();
  /** The call whose handler is on the stack. */
  #current?: string;

  constructor(catalog: Catalog, send: (message: ProbeMessage) => void) {
    this.#catalog = catalog;
    this.#send = send;
  }

  start({ id, toolId, args }: Extract<HostMessage, { type: 'call' }>): void {
    const { entries, activity } = this.#catalog;
    const entry = entries.get(toolId);
    if (!entry) return this.#send({ type: 'ended', id, execution: REMOVED });

    const call: OpenCall = { controller: new AbortController(), state: 'running' };
    const isOurs = (): boolean => this.#open.has(id) && call.state !== 'navigated';
    const enter = (state: OpenCall['state'], message: ProbeMessage): void => {
      if (!isOurs()) return;
      call.state = state;
      activity.touch();
      this.#send(message);
    };
    const end = (execution: Execution): void => {
      if (!isOurs()) return;
      this.#open.delete(id);
      activity.touch();
      const note = call.sharesDialog ? `${execution.note ?? ''} ${SHARED}`.trim() : execution.note;
      this.#send({ type: 'ended', id, execution: { ...execution, note } });
    };
    this.#open.set(id, call);
    activity.callStarted();
    try {
      entry.run({
        args,
        signal: call.controller.signal,
        end,
        during: (work) => this.#during(id, work),
        waiting: () => enter('waiting', { type: 'waiting', id }),
        submitted: (target) => enter('running', { type: 'submitted', id, target: clip(target) }),
        navigated: () => enter('navigated', { type: 'navigated', id }),
      });
    } catch (error) {
      end(threw(error));
    }
  }

  cancel(id: string): void {
    const call = this.#open.get(id);
    this.#open.delete(id);
    call?.controller.abort();
  }

  /** With no host left to cancel them, forms that wait would stay busy for good. */
  releaseForms(): void {
    for (const [id, { state }] of this.#open) if (state !== 'running') this.cancel(id);
  }

  /** Gives a dialog to the call whose handler opened it, or else to every call that may have. */
  noteDialog(dialog: Dialog): void {
    const running = [...this.#open].filter(
      ([id, { state }]) => state === 'running' && (this.#current ?? id) === id,
    );
    for (const [id, call] of running) {
      call.sharesDialog ||= running.length > 1;
      this.#send({ type: 'dialog', id, dialog });
    }
  }

  #during<T>(id: string, work: () => T): T {
    this.#current = id;
    try {
      return work();
    } finally {
      this.#current = undefined;
    }
  }
}
