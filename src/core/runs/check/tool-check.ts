import { asDryRun, hasDryRun, hasKey } from '../../calls/conventions.ts';
import type { CallRecord } from '../../calls/record.ts';
import { messageOf } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { fingerprint } from '../../tools/schema/equal.ts';
import { inputsFor, withGivenIds } from '../../tools/schema/given-inputs.ts';
import { parameterOf, parametersOf } from '../../tools/schema/parameters.ts';
import { argumentsSchema, toolKey, type Tool } from '../../tools/tool.ts';
import { failedRequests } from '../../calls/trace/failures.ts';
import { dependsOnHeld, judgeWrites } from '../../calls/trace/writes.ts';
import { CHECK_RULES } from './all-rules.ts';
import { Halt, type CheckedPage } from './checked-page.ts';
import type { InvalidInput } from './inputs/jobs.ts';
import { CHECK_LIMITS, isAccepted, type CheckOptions } from './options.ts';
import { withoutOwnSecrets } from './own-secrets.ts';
import type { Attempt, CheckRule } from './rule.ts';
import { mayBeRefusal } from '../../calls/refusal.ts';
import { failureEvidence } from './rules/failures.ts';
import { dryRunWrites, readWrites } from './rules/writes.ts';
import { seedFor, withStandInKey } from './seeds.ts';
import { ToolCaller } from './tool-caller.ts';
import type { Case, ToolHistory } from './tool-history.ts';
import type { ValueSources } from './value-sources.ts';
import type { Change, WatchedReads } from './watched-reads.ts';
import { proveWrite, repeatWrite, type ProofContext, type Suspect } from './write-proof.ts';

/** What the checks of one page's tools share. */
export interface PageContext {
  page: CheckedPage;
  watchedReads: WatchedReads;
  values: ValueSources;
  options: CheckOptions;
  onCall: (tool: Tool) => void;
}

/** The likeliest inputs that are tried, until one succeeds. */
const FIRST_TRIES = 5;
/** How often the watched reads may be called for single calls of one read. Its other calls share one look. */
const WATCHING_CALLS = 24;
/** A write's calls are few, and these leave some for its dry run, its repeat and shrinking. */
const WRITE_INPUTS = { invalid: 10, valid: 5 };

const WRITE_RULES = [readWrites, dryRunWrites];
const OTHER_RULES = CHECK_RULES.filter((rule) => !WRITE_RULES.includes(rule));

/** Gathers the attempts of one tool on one page. Its steps throw a `Halt` if they cannot go on. */
export class ToolCheck {
  readonly tool: Tool;
  readonly history: ToolHistory;
  readonly caller: ToolCaller;
  readonly #context: PageContext;
  readonly #proof: ProofContext;
  readonly #schema: JsonObject;
  readonly #tried = new Set<string>();
  readonly #shrunk = new WeakSet<Case>();
  /** The first valid input that succeeded, or else the likeliest one. The others are made from it. */
  #base?: JsonObject;
  #hasSucceeded = false;
  #suspect?: Suspect;
  /** The fullest call since the watched reads were last called. */
  #unwatched?: Attempt;
  #isSuspicionAccepted = false;

  constructor(tool: Tool, history: ToolHistory, context: PageContext) {
    const { page, watchedReads, options } = context;
    this.tool = tool;
    this.history = history;
    this.caller = new ToolCaller(tool, history, page, options);
    this.#context = context;
    const calmMs = options.calmMs ?? CHECK_LIMITS.calmMs;
    this.#proof = { tool, caller: this.caller, page, watchedReads, calmMs };
    this.#schema = argumentsSchema(tool);
  }

  get hasSucceeded(): boolean {
    return this.#hasSucceeded;
  }

  /** Calls a read until it succeeds once, to learn its ids and to watch its answer. */
  async survey(): Promise<void> {
    if (this.#hasSucceeded || this.#suspect) return;
    for (const args of await this.#likelyInputs()) {
      const attempt = await this.#read(args, { watched: true });
      if (this.#suspect) return;
      if (!attempt || !this.#hasSucceeded) continue;
      return this.#context.watchedReads.add(this.tool, args, attempt.record);
    }
  }

  async checkRead(): Promise<void> {
    await this.survey();
    await this.confirmSuspicion();
    if (!this.caller.isRead) return;
    const { watchedReads, options } = this.#context;
    const count = options.inputs ?? CHECK_LIMITS.inputs;
    const invalid = await this.#invalidInputs(Math.floor(count / 2));
    // The first input is sent again, because watched reads have been added since then.
    if (watchedReads.countFor(this.tool) > 0) this.#tried.delete(fingerprint(this.#base!));
    const valid = await this.#validInputs(count - invalid.length - this.#tried.size);
    let watches = Math.floor(WATCHING_CALLS / Math.max(watchedReads.countFor(this.tool), 1));
    const inputs: Pick<Attempt, 'args' | 'broken'>[] = [
      ...valid.map((args) => ({ args })),
      ...invalid.map(({ args, ...broken }) => ({ args, broken })),
    ];
    for (const { args, broken } of inputs) {
      await this.#read(args, { broken, watched: watches-- > 0 });
      await this.confirmSuspicion();
      if (!this.caller.isRead) return;
    }
    await this.#lookBack();
    await this.#shrink();
    await this.#lookBack();
    this.history.isFinished = this.caller.isRead;
  }

  /** Invalid input goes before valid input, which may use up an id or a code. */
  async checkWrite(): Promise<void> {
    const { watchedReads } = this.#context;
    const likely = await this.#likelyInputs();
    const preview = hasDryRun(this.tool) ? await this.#dryRun(likely) : undefined;
    const firstBase = this.#base;
    try {
      await this.#writeInvalid();
      let effects: Change[] | undefined;
      for (const args of new Set([this.#base!, ...likely])) {
        if ((effects = await this.#firstWrite(args))) break;
      }
      if (preview && effects?.length && !preview.changed) preview.cleared = true;
      if (this.#base !== firstBase) await this.#writeInvalid();
      for (const args of await this.#validInputs(WRITE_INPUTS.valid)) await this.#attempt(args);
      this.history.isFinished = true;
      await this.#shrink();
    } finally {
      if (preview) this.#judge(preview, WRITE_RULES);
      watchedReads.forget();
    }
  }

  /** Settles whether a read that seemed to write did. If so, it counts as a write from then on. */
  async confirmSuspicion(): Promise<void> {
    const suspect = this.#suspect;
    if (!suspect) return;
    this.#suspect = undefined;
    let { attempt } = suspect;
    try {
      attempt = await proveWrite(this.#proof, suspect);
    } finally {
      this.#convict(attempt);
    }
  }

  /** Takes note that the tool wrote as a watched read, or after its call had ended. */
  caught(args: JsonObject, record: CallRecord, changes: Change[]): void {
    const changed = changes.length > 0 ? { changes, proven: true } : undefined;
    this.#convict({ tool: this.tool, args, record, changed });
  }

  #convict(attempt: Attempt): void {
    const observation = readWrites.judge(attempt) ?? dryRunWrites.judge(attempt);
    if (!observation) return;
    this.#judge(attempt, WRITE_RULES);
    this.#isSuspicionAccepted =
      observation.severity === 'warning' &&
      isAccepted(this.#context.options, this.tool.name, readWrites.id);
    if (this.#isSuspicionAccepted) return;
    this.history.isCaught = true;
    this.#context.page.spec.pipeline.caught.add(toolKey(this.tool), observation.severity);
    this.#context.watchedReads.remove(this.tool);
  }

  async #read(
    args: JsonObject,
    { broken, watched }: Pick<Attempt, 'broken'> & { watched: boolean },
  ): Promise<Attempt | undefined> {
    const { watchedReads } = this.#context;
    if (this.#tried.has(fingerprint(args))) return undefined;
    await this.caller.ready();
    await watchedReads.prepare(this.tool);
    const attempt = await this.#attempt(args, broken);
    if (!attempt) return undefined;
    const certainty = judgeWrites(attempt.record.trace)?.certainty;
    const isSuspect = certainty === 'proof' || (certainty && !this.#isSuspicionAccepted);
    if (watched || isSuspect) {
      const changes = await watchedReads.changesBy(this.tool);
      const isOneOfMany = this.#unwatched !== undefined;
      this.#unwatched = undefined;
      if (isSuspect || changes.length > 0) this.#suspect = { attempt, changes, isOneOfMany };
    } else if (!this.#unwatched || weightOf(attempt) > weightOf(this.#unwatched)) {
      this.#unwatched = attempt;
    }
    return attempt;
  }

  /** Looks for what the calls that were not watched one by one have changed. */
  async #lookBack(): Promise<void> {
    const attempt = this.#unwatched;
    this.#unwatched = undefined;
    if (!attempt || !this.caller.isRead) return;
    const changes = await this.#context.watchedReads.changesBy(this.tool);
    if (changes.length > 0) this.#suspect = { attempt, changes, isOneOfMany: true };
    await this.confirmSuspicion();
  }

  /** Previews until one succeeds, and gives the attempt that the rule should judge. */
  async #dryRun(likely: JsonObject[]): Promise<Attempt | undefined> {
    const { watchedReads } = this.#context;
    for (const args of likely) {
      await this.caller.ready();
      await watchedReads.prepare(this.tool);
      const attempt = await this.#attempt(asDryRun(args) as JsonObject);
      if (!attempt) continue;
      const changes = await watchedReads.changesBy(this.tool);
      const hasSucceeded = isSuccess(attempt.record);
      if (hasSucceeded) this.#base = args;
      if (changes.length > 0 || judgeWrites(attempt.record.trace)) {
        // The finding must not be lost if the tool cannot be called again.
        return proveWrite(this.#proof, { attempt, changes }).catch(() => attempt);
      }
      if (hasSucceeded) break;
    }
    return undefined;
  }

  async #writeInvalid(): Promise<void> {
    for (const { args, ...broken } of await this.#invalidInputs(WRITE_INPUTS.invalid)) {
      await this.#attempt(args, broken);
    }
  }

  /** Makes a real call, and repeats it with its key. Gives its effects, or nothing if it failed. */
  async #firstWrite(args: JsonObject): Promise<Change[] | undefined> {
    const { watchedReads, page } = this.#context;
    const isKeyed = hasKey(this.tool, args);
    const isWatched = isKeyed || hasDryRun(this.tool);
    await this.caller.ready();
    watchedReads.forget();
    if (isWatched) await watchedReads.prepare(this.tool);
    const { visit } = page;
    const attempt = await this.#attempt(args);
    if (!attempt || !isSuccess(attempt.record)) return undefined;
    if (!isWatched) return [];
    await page.settled();
    const effects = await watchedReads.look(this.tool);
    // A page that has been loaded again may have forgotten its keys, along with their effects.
    if (isKeyed && page.visit === visit && page.find(this.tool)) {
      this.#judge(await repeatWrite(this.#proof, attempt, effects), OTHER_RULES);
    }
    return effects;
  }

  /** Sends an input unless it has been sent before, and judges it. */
  async #attempt(args: JsonObject, broken?: Attempt['broken']): Promise<Attempt | undefined> {
    const { tool, history } = this;
    const { values, page, onCall } = this.#context;
    if (this.#tried.has(fingerprint(args))) return undefined;
    // An invalid or a smaller id may be that of a real record.
    if (fingerprint(this.#withGivenIds(args)) !== fingerprint(args)) return undefined;
    const record = await this.caller.send(args);
    this.#tried.add(fingerprint(args));
    onCall(tool);
    const attempt = { tool, args, record, broken };
    // What a tool makes of the guard's answer is not its fault.
    if (dependsOnHeld(record.trace)) {
      history.wasHeld = true;
      return attempt;
    }
    this.#judge(attempt, OTHER_RULES);
    if (!broken && isSuccess(record)) {
      values.learn(tool, args, record);
      if (!record.dryRun) {
        history.successes++;
        if (!this.#hasSucceeded) this.#base = args;
        this.#hasSucceeded = true;
      }
    } else if (!broken) {
      history.firstFailure ??= withoutOwnSecrets(tool, args, {
        answer: record.error?.message ?? record.result,
        requests: failureEvidence(failedRequests(record.trace).slice(0, 1)),
      });
    }

    if (record.outcome === 'timeout' && !record.unsubmitted) {
      this.#judge(attempt, WRITE_RULES);
      await page.recover();
      throw new Halt('did not answer, so it was not called again', 'intended');
    }
    return attempt;
  }

  /** Replaces the input of each finding with the smallest one that still shows it. */
  async #shrink(): Promise<void> {
    const { jobs } = this.#context.options;
    for (const [rule, found] of this.history.cases) {
      if (!rule.shrinks || this.#shrunk.has(found)) continue;
      this.#shrunk.add(found);
      const { broken } = found.attempt;
      const sent = new Set<string>();
      const smaller = async (): Promise<JsonObject[]> => {
        const made = await jobs.smallerInputs(this.#schema, found.attempt.args).catch(() => []);
        return made.filter((args) => !sent.has(fingerprint(args)));
      };
      let candidates = await smaller();
      for (let calls = 0; calls < CHECK_LIMITS.shrinkCalls && candidates.length > 0; calls++) {
        const args = candidates.shift()!;
        sent.add(fingerprint(args));
        this.#tried.delete(fingerprint(args));
        const attempt = this.caller.isRead
          ? await this.#read(args, { broken, watched: false })
          : await this.#attempt(args, broken);
        if (this.#suspect) return this.confirmSuspicion();
        const observation = attempt && rule.judge(attempt);
        if (observation?.message !== found.observation.message) continue;
        if (observation.severity !== found.observation.severity) continue;
        Object.assign(found, { observation, attempt, ...this.#placeOf(attempt!) });
        candidates = await smaller();
      }
    }
  }

  #judge(attempt: Attempt, rules: readonly CheckRule[]): void {
    this.history.judge(attempt, () => this.#placeOf(attempt), rules);
  }

  #placeOf({ args, record }: Attempt): Pick<Case, 'url' | 'after'> {
    const { page, values } = this.#context;
    const { url = record.url, after = [] } = page.spec.reachedBy ?? {};
    return { url, after: [...after, ...values.writesBehind(this.tool, args)] };
  }

  async #likelyInputs(): Promise<JsonObject[]> {
    const { options, values } = this.#context;
    const made = await this.#made(
      options.jobs.likelyInputs(this.#schema, values.knownFor(this.tool)),
    );
    if (made.length === 0) throw new Halt('has a schema for which no valid input was found');
    const given = inputsFor(options.givenInputs, this.tool.name).map((each) => ({
      ...made[0],
      ...each,
    }));
    const inputs = [...given, ...made].slice(0, FIRST_TRIES).map((args) => this.#forReal(args));
    const lacking = parametersOf(this.tool).find(
      ({ name, required }) => required && name in made[0]! && !(name in inputs[0]!),
    );
    if (lacking) throw new Halt(`needs "${lacking.name}", which its "inputs" do not give`);
    if (!this.#hasSucceeded) this.#base = inputs[0];
    return inputs;
  }

  async #validInputs(count: number): Promise<JsonObject[]> {
    const { options, values } = this.#context;
    const plan = {
      known: values.knownFor(this.tool),
      seed: seedFor(options.seed ?? CHECK_LIMITS.seed, this.tool.name),
      count: Math.max(count, 0) + this.#tried.size,
    };
    const made = await this.#made(options.jobs.validInputs(this.#schema, this.#base!, plan));
    const inputs = made.map((args) => this.#forReal(args));
    return inputs
      .filter((args) => !this.#tried.has(fingerprint(args)))
      .slice(0, Math.max(count, 0));
  }

  /** A form's controls decide what its handler gets, and they keep or clamp what does not fit. */
  async #invalidInputs(count: number): Promise<InvalidInput[]> {
    if (this.tool.form) return [];
    return this.#made(this.#context.options.jobs.invalidInputs(this.#schema, this.#base!, count));
  }

  #made<T>(inputs: Promise<T>): Promise<T> {
    return inputs.catch((error: unknown) => {
      throw new Halt(`has a schema for which no input could be made. ${messageOf(error)}`);
    });
  }

  /** A write's input is no dry run, and has a place for a key if the tool takes one. */
  #forReal(args: JsonObject): JsonObject {
    if (this.caller.isRead) return args;
    const real =
      args.dryRun === true && parameterOf(this.tool, 'dryRun') ? { ...args, dryRun: false } : args;
    return withStandInKey(this.tool, this.#withGivenIds(real), '');
  }

  #withGivenIds(args: JsonObject): JsonObject {
    if (this.caller.isRead) return args;
    return withGivenIds(args, inputsFor(this.#context.options.givenInputs, this.tool.name));
  }
}

function isSuccess({ outcome, result, trace }: CallRecord): boolean {
  const wasDeclined = trace?.dialogs?.some(({ type, answer }) => type !== 'alert' && !answer);
  return outcome === 'ok' && !wasDeclined && !dependsOnHeld(trace) && !mayBeRefusal(result);
}

/** The input that sets the most options is the likeliest to have caused a change. */
function weightOf({ args, broken, record }: Attempt): number {
  return broken || record.outcome !== 'ok' ? -1 : Object.values(args).filter(Boolean).length;
}
