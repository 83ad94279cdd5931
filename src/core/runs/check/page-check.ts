import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { declaredEffect } from '../../tools/effect.ts';
import { soundsLikeRead } from '../../tools/risks.ts';
import type { Tool } from '../../tools/tool.ts';
import { Halt } from './checked-page.ts';
import { confirmFindings } from './confirming.ts';
import { injectFaults } from './faults.ts';
import { ReadCheck } from './read-check.ts';
import { findStalePage } from './stale-page.ts';
import type { ToolHistory } from './tool-history.ts';
import { idParametersOf, mayRemove } from './tool-order.ts';
import { Trials, type PageContext } from './trials.ts';
import { findUnknownId } from './unknown-id.ts';
import { findUnmarkedContent } from './unmarked-content.ts';
import { WatchedReads, type Change } from './watched-reads.ts';
import { breakWrite, makeAnother, tryWrite, varyWrite } from './write-check.ts';

/** Past this many, the tools that make things are not called again for one that lacks an id. */
const MOST_MAKERS = 5;

/** The order of the calls on one page: the page itself, or a copy of it for rehearsals. */
export class PageCheck {
  readonly #context: PageContext;
  /** By history, in the order in which they are called. */
  readonly #all = new Map<ToolHistory, { trials: Trials; read: ReadCheck }>();
  readonly #halted = new Set<Trials>();

  /** `tools` are all that may be called, each with its history. */
  constructor(tools: readonly [Tool, ToolHistory][], context: Omit<PageContext, 'watchedReads'>) {
    const watchedReads = new WatchedReads(context.page, {
      onAnswer: (tool, args, record) => context.values.learn(tool, args, record),
      onWriter: (tool, ...seen) => this.caught(tools.find(([each]) => each === tool)![1], ...seen),
    });
    this.#context = { ...context, watchedReads };
    for (const [tool, history] of tools) {
      const trials = new Trials(tool, history, this.#context);
      this.#all.set(history, { trials, read: new ReadCheck(trials) });
    }
  }

  trialsOf(history: ToolHistory): Trials {
    return this.#all.get(history)!.trials;
  }

  /** Takes note that a read wrote as a watched read, or after its call had ended. */
  caught(history: ToolHistory, args: JsonObject, record: CallRecord, changes: Change[]): void {
    this.#all.get(history)?.read.caught(args, record, changes);
  }

  /** Calls every read once, for its ids and to watch its answer. */
  async survey(): Promise<void> {
    const all = [...this.#all.values()];
    // The second round has the ids that later tools gave in the first.
    for (const { trials, read } of [...all, ...all]) {
      if (trials.caller.isRead) await this.#step(trials, () => read.survey());
    }
    for (const { trials, read } of all) await this.#step(trials, () => read.confirmSuspicion());
  }

  async checkReads(subjects: readonly ToolHistory[]): Promise<void> {
    for (const { trials, read } of subjects.map((each) => this.#all.get(each)!)) {
      if (trials.caller.isRead) await this.#step(trials, () => read.check());
    }
  }

  /**
   * Makes things, changes them, and only then breaks them or removes them. `reads` that have found
   * nothing are tried again after each write.
   */
  async checkWrites(
    subjects: readonly ToolHistory[],
    reads: readonly ToolHistory[],
  ): Promise<void> {
    const writes = subjects.map((each) => this.trialsOf(each));
    const keepers = writes.filter(({ tool }) => !mayRemove(tool));
    const tryOnce = async (trials: Trials, isRetry: boolean): Promise<void> => {
      await this.#step(trials, () => tryWrite(trials, isRetry));
      if (trials.success) await this.#retryReads(reads);
    };
    const retry = async (trials: Trials): Promise<void> => {
      if (trials.success || this.#halted.has(trials) || !keepers.some(({ success }) => success))
        return;
      await this.#supplyIds(trials, keepers);
      trials.needsOthers = idParametersOf(trials.tool).length === 0;
      await tryOnce(trials, true);
      trials.needsOthers &&= trials.success !== undefined;
    };
    const vary = (trials: Trials): Promise<void> =>
      this.#step(trials, async () => {
        await findStalePage(trials);
        await varyWrite(trials);
        await findUnknownId(trials);
      });

    for (const trials of keepers) await tryOnce(trials, false);
    for (const trials of [...keepers, ...keepers]) await retry(trials);
    for (const trials of keepers) await vary(trials);
    for (const trials of keepers)
      await this.#step(trials, () => findUnmarkedContent(trials, this.#readers()));
    const removers = writes.filter(({ tool }) => mayRemove(tool));
    const remove = async (trials: Trials): Promise<void> => {
      await this.#supplyIds(trials, keepers);
      await tryOnce(trials, false);
      await retry(trials);
      await vary(trials);
    };
    const removesOne = ({ tool }: Trials): boolean => idParametersOf(tool).length > 0;
    for (const trials of removers.filter(removesOne)) await remove(trials);
    // The record that the other writes were given may be gone.
    const remover = removers.find(({ success }) => success);
    if (remover) await this.#supplyIds(remover, keepers);
    for (const trials of [...keepers, ...removers.filter(removesOne)])
      await this.#step(trials, () => breakWrite(trials));
    for (const trials of removers.filter((each) => !removesOne(each))) {
      await remove(trials);
      await this.#step(trials, () => breakWrite(trials));
    }
  }

  async injectFaults(subjects: readonly ToolHistory[]): Promise<void> {
    for (const trials of subjects.map((each) => this.trialsOf(each)))
      await this.#step(trials, () => injectFaults(trials));
  }

  async confirm(subjects: readonly ToolHistory[]): Promise<void> {
    const named = (name: string): Trials | undefined =>
      [...this.#all.values()].find(({ trials }) => trials.tool.name === name)?.trials;
    for (const trials of subjects.map((each) => this.trialsOf(each))) {
      await this.#step(trials, () => confirmFindings(trials, named));
    }
  }

  async #retryReads(reads: readonly ToolHistory[]): Promise<void> {
    for (const { trials, read } of reads.map((each) => this.#all.get(each)!)) {
      if (trials.history.successes > 0 || !trials.caller.isRead) continue;
      trials.needsOthers = idParametersOf(trials.tool).length === 0;
      await this.#step(trials, () => read.retry());
      trials.needsOthers &&= trials.success !== undefined;
    }
  }

  /** Makes new things for a tool that needs an id, since the earlier ones may be too few, or gone. */
  async #supplyIds({ tool }: Trials, writes: readonly Trials[]): Promise<void> {
    if (idParametersOf(tool).length === 0) return;
    const makers = writes.filter(
      (each) =>
        each.success && idParametersOf(each.tool).length === 0 && !soundsLikeRead(each.tool),
    );
    for (const maker of makers.slice(0, MOST_MAKERS)) {
      if (maker.caller.callsLeft > MOST_MAKERS) await this.#step(maker, () => makeAnother(maker));
    }
  }

  /** The tools that have succeeded, and that claim to read or were only seen to. */
  #readers(): Trials[] {
    return [...this.#all.values()]
      .map(({ trials }) => trials)
      .filter((trials) => trials.success && !this.#halted.has(trials))
      .filter(
        ({ caller, tool, history }) =>
          caller.isRead || (!declaredEffect(tool) && !history.seen.hasWritten),
      );
  }

  async #step(trials: Trials, work: () => Promise<unknown>): Promise<void> {
    if (this.#halted.has(trials)) return;
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      trials.history.halt = error;
      this.#halted.add(trials);
    }
  }
}
