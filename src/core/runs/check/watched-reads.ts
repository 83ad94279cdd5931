import type { CallRecord } from '../../calls/record.ts';
import type { Json, JsonObject } from '../../base/json/value.ts';
import type { Tool } from '../../tools/tool.ts';
import { judgeWrites } from '../../calls/trace/writes.ts';
import { pause } from '../../base/pause.ts';
import { answerOf, changedFields, type Answer } from './answers.ts';
import type { CheckedPage } from './checked-page.ts';

/** A field of a read's answer that changed. */
export interface Change {
  tool: string;
  field: string;
  before: readonly Json[];
  after: readonly Json[];
}

interface WatchedRead {
  tool: Tool;
  args: JsonObject;
  last?: { result: string; answer: Answer; visit: string };
  /** The fields that change by themselves. */
  unstable: Set<string>;
}

export interface WatchEvents {
  /** A watched read gave an answer that it had not given just before. */
  onAnswer(tool: Tool, args: JsonObject, record: CallRecord): void;
  /** A watched read turned out to write, by its trace or because it twice changed another's answer. */
  onWriter(tool: Tool, args: JsonObject, record: CallRecord, changes: Change[]): void;
}

const MOST_WATCHED = 12;
const LONGEST_ANSWER = 200_000;
/** A field that is picked at random may stay the same for a few calls by chance. */
const CONTROL_READS = 8;

/**
 * Reads that are called again and again with the same input, to see whether another call changed
 * anything. This finds a write that no trace shows, and proves one that a trace only suggests.
 */
export class WatchedReads {
  readonly #page: CheckedPage;
  readonly #events: WatchEvents;
  readonly #all = new Map<Tool, WatchedRead>();

  constructor(page: CheckedPage, events: WatchEvents) {
    this.#page = page;
    this.#events = events;
  }

  /** How many reads can show what this tool changes. */
  countFor(subject: Tool): number {
    return this.#all.size - Number(this.#all.has(subject));
  }

  /** Watches a read from now on, if its call shows that calling it again is harmless. */
  async add(tool: Tool, args: JsonObject, record: CallRecord): Promise<void> {
    const { result = '', url } = record;
    if (this.#all.has(tool) || this.#all.size >= MOST_WATCHED || result.length > LONGEST_ANSWER)
      return;
    if (!isQuiet(record) || judgeWrites(record.trace) || url !== this.#page.currentUrl) return;
    const watched: WatchedRead = { tool, args, unstable: new Set() };
    this.#all.set(tool, watched);
    // Other watched reads have been called since the record was made, and one of them may write.
    await this.#read(watched);
    await this.#control(watched);
  }

  remove(tool: Tool): void {
    this.#all.delete(tool);
  }

  /** Forgets all answers, after a call that was meant to change something. */
  forget(): void {
    for (const watched of this.#all.values()) watched.last = undefined;
  }

  /** Gets the answers that are missing, before `subject` is called. */
  async prepare(subject: Tool): Promise<void> {
    for (const watched of this.#others(subject)) {
      if (watched.last?.visit !== this.#page.visit) await this.#read(watched);
    }
  }

  /** What has changed since the last answers, for any reason. */
  async look(subject: Tool): Promise<Change[]> {
    const changes: Change[] = [];
    for (const watched of this.#others(subject))
      changes.push(...(await this.#read(watched)).changes);
    return changes;
  }

  /** What has changed since the last answers, and neither changes by itself nor by a watched read's call. */
  async changesBy(subject: Tool): Promise<Change[]> {
    const blamed: Change[] = [];
    for (const watched of this.#others(subject)) {
      let { changes } = await this.#read(watched);
      for (let reads = 0; changes.length > 0 && reads < CONTROL_READS; reads++) {
        await this.#control(watched);
        changes = stableOf(watched, changes);
      }
      for (const other of changes.length > 0 ? this.#others(subject) : []) {
        if (other === watched) continue;
        const explained = await this.#changesByWatchedRead(other, watched);
        changes = changes.filter(({ field }) => !explained.has(field));
      }
      blamed.push(...stableOf(watched, changes));
    }
    return blamed;
  }

  /** Those of the changes whose fields stay the same for a while, unlike a clock or a live feed. */
  async stayingCalm(subject: Tool, changes: Change[], waitMs: number): Promise<Change[]> {
    await this.look(subject);
    await pause(waitMs, this.#page.signal);
    const calm: Change[] = [];
    for (const watched of this.#others(subject)) {
      await this.#control(watched);
      const own = changes.filter(({ tool }) => tool === watched.tool.name);
      calm.push(...stableOf(watched, own));
    }
    return calm;
  }

  /** The subject's own answer goes out of date while it is not read, so it is dropped. */
  *#others(subject: Tool): Generator<WatchedRead> {
    for (const watched of this.#all.values()) {
      if (watched.tool === subject) watched.last = undefined;
      else yield watched;
    }
  }

  /** Calls a watched read when nothing should have changed its answer. */
  async #control(watched: WatchedRead): Promise<void> {
    for (const { field } of (await this.#read(watched)).changes) watched.unstable.add(field);
  }

  /** The fields of `watcher` that change when `suspect` is called. */
  async #changesByWatchedRead(suspect: WatchedRead, watcher: WatchedRead): Promise<Set<string>> {
    const callAndWatch = async (): Promise<{ record?: CallRecord; changes: Change[] }> => {
      // The suspect keeps its last answer, which the subject may have changed as well.
      const { record } = await this.#read({ ...suspect });
      return { record, changes: (await this.#read(watcher)).changes };
    };
    const fields = new Set((await callAndWatch()).changes.map(({ field }) => field));
    if (fields.size === 0) return fields;
    await this.#control(watcher);
    const { record, changes } = await callAndWatch();
    const again = changes.filter(({ field }) => fields.has(field));
    if (record && again.length > 0) {
      this.remove(suspect.tool);
      this.#events.onWriter(suspect.tool, suspect.args, record, again);
    } else for (const field of fields) watcher.unstable.add(field);
    return fields;
  }

  async #read(watched: WatchedRead): Promise<{ record?: CallRecord; changes: Change[] }> {
    const { tool, args, last } = watched;
    watched.last = undefined;
    const present = this.#all.has(tool) && !this.#page.hasUserLeft && this.#page.find(tool);
    // A tool that was registered again may have stopped being a read.
    if (!present || this.#page.spec.pipeline.effectOf(present) !== 'read') return { changes: [] };
    const record = await this.#page.call(present, args);
    const wrote = judgeWrites(record.trace);
    if (wrote || !isQuiet(record)) this.remove(tool);
    if (wrote) this.#events.onWriter(tool, args, record, []);
    if (record.outcome !== 'ok') return { changes: [] };

    const { result = '' } = record;
    const isNew = result !== last?.result;
    if (isNew) this.#events.onAnswer(tool, args, record);
    const answer = isNew ? answerOf(result) : last.answer;
    watched.last = { result, answer, visit: this.#page.visit };
    if (last?.visit !== watched.last.visit) return { record, changes: [] };
    const changes = changedFields(last.answer, answer).map((field) => ({
      tool: tool.name,
      field,
      before: last.answer.get(field) ?? [],
      after: answer.get(field) ?? [],
    }));
    return { record, changes: stableOf(watched, changes) };
  }
}

export function isSameField(one: Change, other: Change): boolean {
  return one.tool === other.tool && one.field === other.field;
}

function stableOf({ unstable }: WatchedRead, changes: Change[]): Change[] {
  return changes.filter(({ field }) => !unstable.has(field));
}

function isQuiet({ outcome, trace }: CallRecord): boolean {
  return outcome !== 'timeout' && !trace?.navigatedTo && !trace?.tools && !trace?.dialogs;
}
