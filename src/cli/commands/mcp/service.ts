/** A bridge that is being served, on one transport. */
export interface Service {
  address: string;
  /** Resolves when no client can come any more. */
  ended: Promise<unknown>;
  close(): Promise<void>;
}
