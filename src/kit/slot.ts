import { messageOf } from '../core/base/errors.ts';
import { ContractError } from './contract-error.ts';
import { contractText } from './contract.ts';
import type { Definition } from './types.ts';

/** What a slot needs of its registry. */
export interface SlotHome {
  has(name: string): boolean;
  /** Defines a tool and offers it, or throws. Each call asks `latest` for the handler. */
  mount(latest: () => Definition): () => void;
  subscribe(listener: () => void): () => void;
}

/** Holds the tool of a view, whose definition is made anew whenever the view is drawn. */
export class Slot {
  readonly #home: SlotHome;
  /** The contract's text, or why it has none. The tool is defined again only when this changes. */
  #state?: string;
  #held?: { definition: Definition; release?: () => void };

  constructor(home: SlotHome) {
    this.#home = home;
  }

  readonly set = (definition: Definition): void => {
    const state = stateOf(definition);
    if (this.#held && state === this.#state) {
      this.#held.definition = definition;
      return;
    }
    this.clear();
    this.#state = state;
    this.#held = { definition };
    if (this.#home.has(definition.name)) this.#waitForName();
    else this.#mount();
  };

  readonly clear = (): void => {
    const held = this.#held;
    this.#held = undefined;
    held?.release?.();
  };

  #mount(): void {
    const held = this.#held!;
    try {
      held.release = this.#home.mount(() => held.definition);
      // A listener of the registry may have cleared the slot meanwhile.
      if (this.#held !== held) held.release();
    } catch (error) {
      report(error);
    }
  }

  /** The view that has the name may be on its way out, in the same update or after an animation. */
  #waitForName(): void {
    const held = this.#held!;
    const { name } = held.definition;
    const stop = this.#home.subscribe(() => {
      if (this.#home.has(name)) return;
      stop();
      this.#mount();
    });
    held.release = stop;
    const taken = new ContractError(name, [
      'The name is taken. The earlier tool answers until it is removed, and this one after that.',
    ]);
    queueMicrotask(() => {
      if (this.#held === held && held.release === stop) report(taken);
    });
  }
}

function stateOf(definition: Definition): string {
  try {
    return `${typeof definition.handler} ${contractText(definition)}`;
  } catch (error) {
    return messageOf(error);
  }
}

/** A throw would take the whole view away from people, over a fault that only agents would meet. */
function report(error: unknown): void {
  if (typeof reportError === 'function') reportError(error);
  else console.error(error);
}
