import { createStore, type StoreApi } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import {
  pack,
  unpack,
  type LogEntry,
  type LogRow,
  type PackedCall,
} from '../../../core/calls/log/entry.ts';
import { applyChange, type LogChange } from '../../../core/calls/log/rows.ts';
import type { Masked } from '../../../core/secrets/masked.ts';
import type { Presence } from '../../presence.ts';
import { LogDatabase, type LogLimits, type StoredChange } from './database.ts';

/** The most calls in one transaction. */
const BATCH = 500;
/** The characters that are searched for a secret in one task, so that the panel stays responsive. */
const MASKED_AT_ONCE = 100_000;

export interface LogState {
  /** Newest first, and absent until `load`. Only a call that is still under way has an `owner`. */
  rows?: readonly LogRow[];
  dropped: number;
  /** Why calls are not being saved. */
  failure?: string;
}

/** One panel's view of the log that all windows share. */
export class CallLog {
  readonly state: StoreApi<LogState> = createStore<LogState>(() => ({ dropped: 0 }));
  /** Resolves once the stored calls have been searched for every secret that is known. */
  masking: Promise<unknown> = Promise.resolve();
  readonly #limits: LogLimits;
  readonly #database: LogDatabase;
  readonly #otherWindows: BroadcastChannel;
  readonly #presence: Presence;
  /** Whether each panel that has had a call under way is still open. */
  readonly #isOpen = new Map<string, boolean>();
  /** Calls on their way into storage. While it fails they stay here, and can still be read. */
  readonly #unsaved = new Map<string, PackedCall>();
  #queue: Promise<unknown> = Promise.resolve();
  /** The stored change that the rows are up to. */
  #revision = -1;

  constructor(limits: LogLimits, otherWindows: BroadcastChannel, presence: Presence) {
    this.#presence = presence;
    this.#isOpen.set(presence.id, true);
    this.#limits = limits;
    this.#database = new LogDatabase(limits);
    this.#otherWindows = otherWindows;
    otherWindows.onmessage = ({ data }: MessageEvent<StoredChange>) =>
      this.#inTurn(async () => data.revision > this.#revision && this.#follow(data));
  }

  /** Never rejects: a failure goes to the state, and the next call tries again. */
  add(entries: readonly Masked<LogEntry>[]): Promise<void> {
    for (const entry of entries) this.#unsaved.set(entry.id, pack(entry));
    return this.#saveInTurn();
  }

  /** Replaces a call that was added earlier, as when its trace has filled in. */
  update(entry: Masked<LogEntry>): Promise<void> {
    // This waits its turn, so that the call itself has been stored first.
    return this.#inTurn(async () => {
      const isUpdate = this.#unsaved.get(entry.id)?.isUpdate ?? !this.#unsaved.has(entry.id);
      this.#unsaved.set(entry.id, { ...pack(entry), isUpdate });
      await this.#save().catch((error: unknown) => this.#keepUnsaved(error));
    });
  }

  /** Logs a call that is under way, as it is to read if this panel closes. `add` completes it. */
  begin(entry: Masked<LogEntry>): Promise<void> {
    this.#unsaved.set(entry.id, pack(entry, this.#presence.id));
    return this.#saveInTurn();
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
  async lines(ids: readonly string[]): Promise<Masked[]> {
    const held = ids.map((id) => this.#unsaved.get(id)?.line);
    const stored = held.includes(undefined) ? await this.#database.lines(ids) : [];
    return held.flatMap((line, index) => line ?? stored[index] ?? []);
  }

  /** Masks the stored calls again where `isExposed` finds a secret. New calls are saved in between. */
  async maskAgain(
    isExposed: (line: string) => boolean,
    mask: (entry: LogEntry) => Masked<LogEntry>,
  ): Promise<void> {
    const { added: rows } = await this.#inTurn(() => this.#database.list());
    while (rows.length > 0) {
      let size = 0;
      const batch: string[] = [];
      while (rows.length > 0 && size < MASKED_AT_ONCE) {
        const row = rows.pop()!;
        size += row.size;
        // A call that is under way is written anew when it ends.
        if (!row.owner || !(await this.#presence.isOpen(row.owner))) batch.push(row.id);
      }
      await this.#inTurn(async () => {
        const exposed = (await this.#database.lines(batch)).filter(
          (line) => line && isExposed(line),
        );
        const calls = exposed.map((line) => ({ ...pack(mask(unpack(line!))), isUpdate: true }));
        if (calls.length > 0) await this.#publish(await this.#database.add(calls));
      });
    }
  }

  clear(): Promise<void> {
    return this.#inTurn(async () => {
      this.#show({ added: [], removed: [...this.#unsaved.keys()] }, 0);
      this.#unsaved.clear();
      await this.#publish(await this.#database.clear());
    });
  }

  #saveInTurn(): Promise<void> {
    return this.#inTurn(() => this.#save().catch((error: unknown) => this.#keepUnsaved(error)));
  }

  async #save(): Promise<void> {
    while (this.#unsaved.size > 0) {
      const batch = [...this.#unsaved.values()].slice(0, BATCH);
      const change = await this.#database.add(batch);
      for (const call of batch) {
        // A call may have ended while its start was being written.
        if (this.#unsaved.get(call.row.id) === call) this.#unsaved.delete(call.row.id);
      }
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

  /** Changes of several windows can arrive out of order. Then all rows are read again. */
  async #follow(change: StoredChange): Promise<void> {
    if (!this.state.getState().rows) return;
    if (change.revision !== this.#revision + 1) return this.#readRows();
    this.#revision = change.revision;
    this.#show({ ...change, added: await this.#checkOwners(change.added) }, change.dropped);
  }

  async #readRows(): Promise<void> {
    const { added: stored, dropped, revision } = await this.#database.list();
    const added = [...this.#unsaved.values()].map(({ row }) => row);
    this.#revision = revision;
    const rows = (await this.#checkOwners(stored)).reverse();
    this.state.setState({ rows: applyChange(rows, { added, removed: [] }), dropped });
  }

  /** A call whose panel has closed, or closes later, is no longer under way. */
  async #checkOwners(rows: readonly LogRow[]): Promise<LogRow[]> {
    for (const { owner } of rows) {
      if (!owner || this.#isOpen.has(owner)) continue;
      this.#isOpen.set(owner, await this.#presence.isOpen(owner));
      void this.#presence.closed(owner).then(() => this.#inTurn(async () => this.#disown(owner)));
    }
    return this.#withoutClosedOwners(rows);
  }

  #disown(owner: string): void {
    this.#isOpen.set(owner, false);
    this.state.setState(({ rows }) => ({ rows: rows && this.#withoutClosedOwners(rows) }));
  }

  #withoutClosedOwners(rows: readonly LogRow[]): LogRow[] {
    return rows.map((row) =>
      row.owner && !this.#isOpen.get(row.owner) ? { ...row, owner: undefined } : row,
    );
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
