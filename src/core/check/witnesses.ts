import type { CallRecord } from '../calls/record.ts';
import type { Json, JsonObject } from '../json/value.ts';
import type { Tool } from '../tools/tool.ts';
import { judgeWrites } from '../trace/writes.ts';
import { pause } from '../pause.ts';
import { answerOf, changedFields, type Answer } from './answers.ts';
import type { CheckedPage } from './checked-page.ts';

/** A field of a read's answer that changed. */
export interface Change {
  tool: string;
  field: string;
  before: readonly Json[];
  after: readonly Json[];
}

interface Witness {
  tool: Tool;
  args: JsonObject;
  last?: { result: string; answer: Answer; visit: string };
  /** The fields that change by themselves. */
  unstable: Set<string>;
}

export interface WitnessEvents {
  /** A witness gave an answer that it had not given just before. */
  onAnswer(tool: Tool, args: JsonObject, record: CallRecord): void;
  /** A witness turned out to write, by its trace or because it twice changed another's answer. */
  onWriter(tool: Tool, args: JsonObject, record: CallRecord, changes: Change[]): void;
}

const MOST_WITNESSES = 12;
const LONGEST_ANSWER = 200_000;
/** A field that is picked at random may stay the same for a few calls by chance. */
const CONTROL_READS = 8;

/**
 * Reads that are called again and again with the same input, to see whether another call changed
 * anything. This finds a write that no trace shows, and proves one that a trace only suggests.
 */
export class Witnesses {
  readonly #page: CheckedPage;
  readonly #events: WitnessEvents;
  readonly #all = new Map<Tool, Witness>();

  constructor(page: CheckedPage, events: WitnessEvents) {
    this.#page = page;
    this.#events = events;
  }

  /** How many witnesses can watch this tool. */
  countFor(subject: Tool): number {
    return this.#all.size - Number(this.#all.has(subject));
  }

  /** Takes a read as a witness, if its call shows that calling it again is harmless. */
  async add(tool: Tool, args: JsonObject, record: CallRecord): Promise<void> {
    const { result = '', url } = record;
    if (this.#all.has(tool) || this.#all.size >= MOST_WITNESSES || result.length > LONGEST_ANSWER)
      return;
    if (!isQuiet(record) || judgeWrites(record.trace) || url !== this.#page.currentUrl) return;
    const witness: Witness = { tool, args, unstable: new Set() };
    this.#all.set(tool, witness);
    // Other witnesses have been called since the record was made, and one of them may write.
    await this.#read(witness);
    await this.#control(witness);
  }

  remove(tool: Tool): void {
    this.#all.delete(tool);
  }

  /** Forgets all answers, after a call that was meant to change something. */
  forget(): void {
    for (const witness of this.#all.values()) witness.last = undefined;
  }

  /** Gets the answers that are missing, before `subject` is called. */
  async prepare(subject: Tool): Promise<void> {
    for (const witness of this.#others(subject)) {
      if (witness.last?.visit !== this.#page.visit) await this.#read(witness);
    }
  }

  /** What has changed since the last answers, for any reason. */
  async look(subject: Tool): Promise<Change[]> {
    const changes: Change[] = [];
    for (const witness of this.#others(subject))
      changes.push(...(await this.#read(witness)).changes);
    return changes;
  }

  /** What has changed since the last answers, and neither changes by itself nor by a witness's call. */
  async changesBy(subject: Tool): Promise<Change[]> {
    const blamed: Change[] = [];
    for (const witness of this.#others(subject)) {
      let { changes } = await this.#read(witness);
      for (let reads = 0; changes.length > 0 && reads < CONTROL_READS; reads++) {
        await this.#control(witness);
        changes = stableOf(witness, changes);
      }
      for (const other of changes.length > 0 ? this.#others(subject) : []) {
        if (other === witness) continue;
        const explained = await this.#changesByWitness(other, witness);
        changes = changes.filter(({ field }) => !explained.has(field));
      }
      blamed.push(...stableOf(witness, changes));
    }
    return blamed;
  }

  /** Those of the changes whose fields stay the same for a while, unlike a clock or a live feed. */
  async stayingCalm(subject: Tool, changes: Change[], waitMs: number): Promise<Change[]> {
    await this.look(subject);
    await pause(waitMs, this.#page.signal);
    const calm: Change[] = [];
    for (const witness of this.#others(subject)) {
      await this.#control(witness);
      const own = changes.filter(({ tool }) => tool === witness.tool.name);
      calm.push(...stableOf(witness, own));
    }
    return calm;
  }

  /** The subject's own answer goes out of date while it is not read, so it is dropped. */
  *#others(subject: Tool): Generator<Witness> {
    for (const witness of this.#all.values()) {
      if (witness.tool === subject) witness.last = undefined;
      else yield witness;
    }
  }

  /** Reads a witness when nothing should have changed its answer. */
  async #control(witness: Witness): Promise<void> {
    for (const { field } of (await this.#read(witness)).changes) witness.unstable.add(field);
  }

  /** The fields of `watcher` that change when `suspect` is called. */
  async #changesByWitness(suspect: Witness, watcher: Witness): Promise<Set<string>> {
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

  async #read(witness: Witness): Promise<{ record?: CallRecord; changes: Change[] }> {
    const { tool, args, last } = witness;
    witness.last = undefined;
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
    witness.last = { result, answer, visit: this.#page.visit };
    if (last?.visit !== witness.last.visit) return { record, changes: [] };
    const changes = changedFields(last.answer, answer).map((field) => ({
      tool: tool.name,
      field,
      before: last.answer.get(field) ?? [],
      after: answer.get(field) ?? [],
    }));
    return { record, changes: stableOf(witness, changes) };
  }
}

export function isSameField(one: Change, other: Change): boolean {
  return one.tool === other.tool && one.field === other.field;
}

function stableOf({ unstable }: Witness, changes: Change[]): Change[] {
  return changes.filter(({ field }) => !unstable.has(field));
}

function isQuiet({ outcome, trace }: CallRecord): boolean {
  return outcome !== 'timeout' && !trace?.navigatedTo && !trace?.tools && !trace?.dialogs;
}
