/*
 * Tells other windows that something, such as a panel or a run, is still alive. It holds a Web Lock
 * named after its id, which the browser releases if the panel closes or crashes.
 */

// Node 20, which runs the unit tests, has no locks.
const locks = (): LockManager | undefined => globalThis.navigator?.locks;

/** Marks `id` as alive until the work ends. */
export async function aliveDuring(id: string, work: () => Promise<void>): Promise<void> {
  await (locks()?.request(id, work) ?? work());
}

export async function isAlive(id: string): Promise<boolean> {
  return locks()?.request(id, { mode: 'shared', ifAvailable: true }, (lock) => !lock) ?? false;
}

export async function whenEnded(id: string): Promise<void> {
  await locks()?.request(id, { mode: 'shared' }, () => {});
}

/** Tells which side panels are open, in any window. */
export interface Presence {
  /** This panel's own id. */
  id: string;
  isOpen(id: string): Promise<boolean>;
  /** Resolves once that panel has closed. */
  closed(id: string): Promise<void>;
}

export function createPresence(): Presence {
  const id = crypto.randomUUID();
  void aliveDuring(id, () => new Promise(() => {}));
  return { id, isOpen: isAlive, closed: whenEnded };
}
