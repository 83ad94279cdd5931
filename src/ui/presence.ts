/** Tells which side panels are open, in any window. */
export interface Presence {
  /** This panel's own id. */
  id: string;
  isOpen(id: string): Promise<boolean>;
  /** Resolves once that panel has closed. */
  closed(id: string): Promise<void>;
}

/** A panel holds a Web Lock of its own, which the browser releases when it closes or crashes. */
export function createPresence(): Presence {
  const { locks } = navigator;
  const id = crypto.randomUUID();
  void locks.request(id, () => new Promise(() => {}));
  return {
    id,
    isOpen: (other) => locks.request(other, { mode: 'shared', ifAvailable: true }, (lock) => !lock),
    closed: (other) => locks.request(other, { mode: 'shared' }, () => {}),
  };
}
