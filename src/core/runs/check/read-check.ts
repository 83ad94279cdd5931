import type { CallRecord } from '../../calls/record.ts';
import { judgeWrites } from '../../calls/trace/writes.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { toolKey } from '../../tools/tool.ts';
import { CHECK_LIMITS, isAccepted } from './options.ts';
import type { Attempt } from './rule.ts';
import { dryRunWrites, readWrites } from './rules/writes.ts';
import { shrinkFindings } from './shrinking.ts';
import { WRITE_RULES, type Trials } from './trials.ts';
import { findRefusedValue } from './value-refused.ts';
import type { Change } from './watched-reads.ts';
import { proveWrite, type Suspect } from './write-proof.ts';

/** How often the watched reads may be called for single calls of one read. Its other calls share one look. */
const WATCHING_CALLS = 10;

/** What is known of whether the read's calls have changed anything. */
type Watch =
  | { phase: 'clear' }
  /** Calls have been made since the watched reads were last called. This was the fullest. */
  | { phase: 'unwatched'; attempt: Attempt }
  | ({ phase: 'suspect' } & Suspect);

/** Checks a tool that claims to be a read. Its steps throw a `Halt` if they cannot go on. */
export class ReadCheck {
  readonly #trials: Trials;
  #watch: Watch = { phase: 'clear' };
  #isSuspicionAccepted = false;

  constructor(trials: Trials) {
    this.#trials = trials;
  }

  /** Calls the read until it succeeds once, to learn its ids and to watch its answer. */
  async survey(): Promise<void> {
    const trials = this.#trials;
    if (trials.success || this.#isSuspect()) return;
    for (const args of await trials.inputs.likely()) {
      const attempt = await this.#read(args, { watched: true });
      if (this.#isSuspect()) return;
      if (attempt && trials.success)
        return trials.context.watchedReads.add(trials.tool, args, attempt.record);
    }
  }

  /** Tries again a read that found nothing, since a write may have made what it looks for. */
  async retry(): Promise<void> {
    const trials = this.#trials;
    for (const args of await trials.inputs.likely()) trials.forget(args);
    await this.survey();
    await (trials.success ? this.check() : this.confirmSuspicion());
  }

  async check(): Promise<void> {
    const trials = this.#trials;
    const { tool, caller, inputs, history, context } = trials;
    await this.survey();
    await this.confirmSuspicion();
    if (!caller.isRead) return;
    const count = context.options.inputs ?? CHECK_LIMITS.inputs;
    const invalid = await inputs.invalid(Math.floor(count / 2));
    const watchers = context.watchedReads.countFor(tool);
    // The first input is sent again, because watched reads have been added since then.
    if (watchers > 0) trials.forget(inputs.base!);
    const valid = await inputs.valid(count - invalid.length - trials.triedCount);
    let watches = Math.floor(WATCHING_CALLS / Math.max(watchers, 1));
    const sendAll = async (all: Pick<Attempt, 'args' | 'broken'>[]): Promise<void> => {
      for (const { args, broken } of all) {
        if (!caller.isRead) return;
        await this.#read(args, { broken, watched: watches-- > 0 });
        await this.confirmSuspicion();
      }
    };
    await sendAll(valid.map((args) => ({ args })));
    if (caller.isRead) await findRefusedValue(trials);
    await sendAll(invalid.map(({ args, ...broken }) => ({ args, broken })));
    await this.#lookBack();
    await shrinkFindings(trials, async (args, broken) => {
      const attempt = caller.isRead
        ? await this.#read(args, { broken, watched: false })
        : undefined;
      await this.confirmSuspicion();
      return attempt;
    });
    await this.#lookBack();
    history.isFinished = caller.isRead;
  }

  /** Settles whether a read that seemed to write did. If so, it counts as a write from then on. */
  async confirmSuspicion(): Promise<void> {
    const suspect = this.#watch;
    if (suspect.phase !== 'suspect') return;
    this.#watch = { phase: 'clear' };
    let { attempt } = suspect;
    try {
      attempt = await proveWrite(this.#trials, suspect);
    } finally {
      this.#convict(attempt);
    }
  }

  /** Takes note that the tool wrote as a watched read, or after its call had ended. */
  caught(args: JsonObject, record: CallRecord, changes: Change[]): void {
    const changed = changes.length > 0 ? { changes, proven: true } : undefined;
    this.#convict({ tool: this.#trials.tool, args, record, changed });
  }

  #isSuspect(): boolean {
    return this.#watch.phase === 'suspect';
  }

  #convict(attempt: Attempt): void {
    const { tool, history, context } = this.#trials;
    const observation = readWrites.judge(attempt) ?? dryRunWrites.judge(attempt);
    // After a rehearsal, a page may send at any moment what a write has left in it.
    if (!observation || context.page.spec.pipeline.host.guard?.isRehearsed) return;
    this.#trials.judge(attempt, WRITE_RULES);
    const severity = observation.severity === 'error' ? 'error' : 'warning';
    this.#isSuspicionAccepted =
      severity === 'warning' && isAccepted(context.options, tool.name, readWrites.id);
    if (this.#isSuspicionAccepted) return;
    history.isCaught = true;
    context.page.spec.pipeline.caught.add(toolKey(tool), severity);
    context.watchedReads.remove(tool);
  }

  async #read(
    args: JsonObject,
    { broken, watched }: Pick<Attempt, 'broken'> & { watched: boolean },
  ): Promise<Attempt | undefined> {
    const trials = this.#trials;
    const { watchedReads } = trials.context;
    if (trials.hasTried(args)) return undefined;
    await trials.caller.ready();
    await watchedReads.prepare(trials.tool);
    const attempt = await trials.attempt(args, { broken });
    if (!attempt) return undefined;
    const certainty = judgeWrites(attempt.record.trace)?.certainty;
    const isSuspect = certainty === 'proof' || (certainty && !this.#isSuspicionAccepted);
    const before = this.#watch;
    if (watched || isSuspect) {
      const changes = await watchedReads.changesBy(trials.tool);
      const isOneOfMany = before.phase === 'unwatched';
      this.#watch =
        isSuspect || changes.length > 0
          ? { phase: 'suspect', attempt, changes, isOneOfMany }
          : { phase: 'clear' };
    } else if (before.phase === 'clear' || weightOf(attempt) > weightOf(before.attempt)) {
      this.#watch = { phase: 'unwatched', attempt };
    }
    return attempt;
  }

  /** Looks for what the calls that were not watched one by one have changed. */
  async #lookBack(): Promise<void> {
    const { tool, caller, context } = this.#trials;
    const before = this.#watch;
    if (before.phase !== 'unwatched' || !caller.isRead) return;
    const changes = await context.watchedReads.changesBy(tool);
    this.#watch =
      changes.length > 0
        ? { phase: 'suspect', attempt: before.attempt, changes, isOneOfMany: true }
        : { phase: 'clear' };
    await this.confirmSuspicion();
  }
}

/** The input that sets the most options is the likeliest to have caused a change. */
function weightOf({ args, broken, record }: Attempt): number {
  return broken || record.outcome !== 'ok' ? -1 : Object.values(args).filter(Boolean).length;
}
