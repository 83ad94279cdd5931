import { createStore, type StoreApi } from 'zustand';
import { messageOf } from '../../../core/errors.ts';
import { pack, type LogEntry, type LogRow, type PackedCall } from '../../../core/log/entry.ts';
import { applyChange, type LogChange } from '../../../core/log/rows.ts';
import { LogDatabase, type LogLimits, type StoredChange } from './database.ts';

/** The most calls in one transaction. */
const BATCH = 500;

export interface LogState {
  /** Newest first. Nothing is held until `load` asks for it. */
  rows?: readonly LogRow[];
  dropped: number;
  /** Why calls are not being saved. */
  failure?: string;
}

/** One panel's view of the log that all windows share. */
export class CallLog {
  readonly state: StoreApi<LogState> = createStore<LogState>(() => ({ dropped: 0 }));
  readonly #limits: LogLimits;
  readonly #database: LogDatabase;
  readonly #otherWindows: BroadcastChannel;
  /** Calls on their way into storage. While it fails they stay here, and can still be read. */
  readonly #unsaved = new Map<string, PackedCall>();
  #queue: Promise<unknown> = Promise.resolve();
  /** The stored change that the rows are up to. */
  #revision = -1;

  constructor(limits: LogLimits, otherWindows: BroadcastChannel) {
    this.#limits = limits;
    this.#database = new LogDatabase(limits);
    this.#otherWindows = otherWindows;
    otherWindows.onmessage = ({ data }: MessageEvent<StoredChange>) =>
      this.#inTurn(async () => data.revision > this.#revision && this.#follow(data));
  }

  /** Never rejects: a failure goes to the state, and the next call tries again. */
  add(entries: readonly LogEntry[]): Promise<void> {
    for (const entry of entries) this.#unsaved.set(entry.id, pack(entry));
    return this.#inTurn(() => this.#save().catch((error: unknown) => this.#keepUnsaved(error)));
  }

  load(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.state.getState().rows) return;
      await this.#readRows().catch((error: unknown) => {
        this.state.setState({ rows: [] });
        this.#keepUnsaved(error);
      });
    });
  }

  /** The lines of those calls that are still there. */
  async lines(ids: readonly string[]): Promise<string[]> {
    const held = ids.map((id) => this.#unsaved.get(id)?.line);
    const stored = held.includes(undefined) ? await this.#database.lines(ids) : [];
    return held.flatMap((line, index) => line ?? stored[index] ?? []);
  }

  clear(): Promise<void> {
    return this.#inTurn(async () => {
      this.#show({ added: [], removed: [...this.#unsaved.keys()] }, 0);
      this.#unsaved.clear();
      await this.#publish(await this.#database.clear());
    });
  }

  async #save(): Promise<void> {
    while (this.#unsaved.size > 0) {
      const batch = [...this.#unsaved.values()].slice(0, BATCH);
      const change = await this.#database.add(batch);
      for (const { row } of batch) this.#unsaved.delete(row.id);
      this.state.setState({ failure: undefined });
      await this.#publish(change);
    }
  }

  #keepUnsaved(error: unknown): void {
    const added = [...this.#unsaved.values()].map(({ row }) => row);
    let size = added.reduce((sum, row) => sum + row.size, 0);
    const removed: string[] = [];
    for (const row of added) {
      if (this.#unsaved.size <= this.#limits.logCalls && size <= this.#limits.logSize) break;
      this.#unsaved.delete(row.id);
      removed.push(row.id);
      size -= row.size;
    }
    this.#show({ added, removed }, this.state.getState().dropped + removed.length);
    this.state.setState({ failure: messageOf(error) || 'The storage failed.' });
  }

  #publish(change: StoredChange): Promise<void> {
    this.#otherWindows.postMessage(change);
    return this.#follow(change);
  }

  /** Another window's news can come after a later change of this one. Then all is read again. */
  async #follow(change: StoredChange): Promise<void> {
    if (!this.state.getState().rows) return;
    if (change.revision !== this.#revision + 1) return this.#readRows();
    this.#revision = change.revision;
    this.#show(change, change.dropped);
  }

  async #readRows(): Promise<void> {
    const { added: stored, dropped, revision } = await this.#database.list();
    const added = [...this.#unsaved.values()].map(({ row }) => row);
    this.#revision = revision;
    this.state.setState({ rows: applyChange(stored.reverse(), { added, removed: [] }), dropped });
  }

  #show(change: LogChange, dropped: number): void {
    this.state.setState(({ rows }) => ({ rows: rows && applyChange(rows, change), dropped }));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
