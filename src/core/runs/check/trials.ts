import type { Consent } from '../../agent/consent.ts';
import { lackedContent } from '../../calls/host/page-trace.ts';
import type { CallRecord } from '../../calls/record.ts';
import { mayBeRefusal } from '../../calls/refusal.ts';
import { failedRequests, isNotFound } from '../../calls/trace/failures.ts';
import { dependsOnHeld, isTelemetry, judgeWrites } from '../../calls/trace/writes.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { declaredEffect } from '../../tools/effect.ts';
import { fingerprint } from '../../tools/schema/equal.ts';
import type { Tool } from '../../tools/tool.ts';
import { CHECK_RULES } from './all-rules.ts';
import { arrivalsOf } from './arrivals.ts';
import { Halt, type CallTerms, type CheckedPage } from './checked-page.ts';
import { affirms, answersAsOnSuccess } from './likeness.ts';
import type { CheckOptions } from './options.ts';
import { withoutOwnSecrets } from './own-secrets.ts';
import type { Attempt, CheckRule, Observation } from './rule.ts';
import { failureEvidence, hiddenFailure } from './rules/failures.ts';
import { dryRunWrites, readWrites } from './rules/writes.ts';
import { ToolCaller } from './tool-caller.ts';
import { hasActed, type ToolHistory, type Way } from './tool-history.ts';
import { ToolInputs } from './tool-inputs.ts';
import { idParametersOf } from './tool-order.ts';
import type { ValueSources } from './value-sources.ts';
import type { WatchedReads } from './watched-reads.ts';

/** What the checks of one page's tools share. */
export interface PageContext {
  page: CheckedPage;
  consent: Consent;
  watchedReads: WatchedReads;
  values: ValueSources;
  options: CheckOptions;
  onCall: (tool: Tool) => void;
}

export const WRITE_RULES: readonly CheckRule[] = [readWrites, dryRunWrites];
export const OTHER_RULES = CHECK_RULES.filter((rule) => !WRITE_RULES.includes(rule));

const TOO_MANY_REQUESTS = 429;

/** The calls of one tool on one page: it sends each input once, and judges it. It may throw a `Halt`. */
export class Trials {
  readonly tool: Tool;
  readonly history: ToolHistory;
  readonly context: PageContext;
  readonly caller: ToolCaller;
  readonly inputs: ToolInputs;
  /** The attempts with valid input whose outcome was the tool's own doing, and whether each succeeded. */
  readonly outcomes: { args: JsonObject; hasSucceeded: boolean }[] = [];
  /** The first attempt that succeeded on this page. */
  success?: Attempt;
  /** It failed until other tools had written. */
  needsOthers = false;
  readonly #tried = new Set<string>();

  constructor(tool: Tool, history: ToolHistory, context: PageContext) {
    this.tool = tool;
    this.history = history;
    this.context = context;
    this.caller = new ToolCaller(tool, history, context.page, context.consent);
    this.inputs = new ToolInputs(tool, context, () => this.caller.isRead, this.#tried);
  }

  get triedCount(): number {
    return this.#tried.size;
  }

  hasTried(args: JsonObject): boolean {
    return this.#tried.has(fingerprint(args));
  }

  /** Lets an input be sent once more. */
  forget(args: JsonObject): JsonObject {
    this.#tried.delete(fingerprint(args));
    return args;
  }

  /** Sends an input unless it has been sent before, and judges it. */
  async attempt(
    args: JsonObject,
    { broken, ...terms }: Pick<Attempt, 'broken'> & CallTerms = {},
  ): Promise<Attempt | undefined> {
    if (this.hasTried(args) || !this.inputs.isAllowed(args)) return undefined;
    const attempt = await this.send(args, { broken, ...terms });
    const { record } = attempt;
    this.#tried.add(fingerprint(args));
    if (!broken) this.#noteValid(attempt);
    // What a tool makes of the guard's answer is not its fault, and neither is a server's rate limit.
    if (dependsOnHeld(record.trace)) this.history.wasHeld = true;
    else this.judge(attempt, hasStatus(record, TOO_MANY_REQUESTS) ? [hiddenFailure] : OTHER_RULES);

    if (record.outcome === 'timeout' && !record.unsubmitted) {
      this.judge(attempt, WRITE_RULES);
      await this.context.page.recover();
      throw new Halt('did not answer, so it was not called again', 'intended');
    }
    return attempt;
  }

  /** Sends an input, and compares its answer with the tool's successes. It judges nothing. */
  async send(
    args: JsonObject,
    { broken, ...terms }: Pick<Attempt, 'broken'> & CallTerms = {},
  ): Promise<Attempt> {
    const record = await this.caller.send(args, terms);
    this.context.onCall(this.tool);
    this.context.page.hasHadInvalid ||= broken !== undefined;
    const attempt: Attempt = { tool: this.tool, args, record, broken, fault: terms.fault };
    if (!broken && !terms.fault && !record.dryRun) this.history.seen.note(record);
    const { requests = [], errors } = record.trace ?? {};
    if (broken ?? errors ?? requests.some(({ status, failure }) => failure ?? status! >= 400))
      this.compare(attempt);
    if (broken && attempt.isLikeSuccess) attempt.arrivals = arrivalsOf(attempt, this.success);
    return attempt;
  }

  /** Notes on an attempt whether it answered as the tool does on success. */
  compare(attempt: Attempt): Attempt {
    const { real, madeUp } = this.history.answers;
    const successes = real.length > 0 ? real : madeUp;
    if (successes.length === 0) {
      if (attempt.record.outcome === 'ok' && attempt.fault)
        attempt.isLikeSuccess = affirms(attempt);
      return attempt;
    }
    attempt.isLikeSuccess = answersAsOnSuccess(attempt, successes);
    attempt.isSuccessInDoubt =
      successes.every(({ record }) => lackedContent(record.trace)) && !affirms(attempt);
    return attempt;
  }

  judge(attempt: Attempt, rules: readonly CheckRule[]): void {
    for (const rule of rules) {
      const observation = rule.judge?.(attempt);
      if (observation) this.report(rule, observation, attempt);
    }
  }

  /** `way` is for a finding that takes other calls first than its input needs. */
  report(rule: CheckRule, observation: Observation, attempt: Attempt, way?: Way): void {
    this.history.add(rule, { observation, attempt }, () => ({
      way: way ?? this.wayTo(attempt),
      followsInvalid: this.context.page.hasHadInvalid,
    }));
  }

  wayTo({ args, record }: Attempt, needsOthers = this.needsOthers): Way {
    const { page, values } = this.context;
    const { url = record.url, after: entering = [] } = page.spec.reachedBy ?? {};
    return { url, entering, ...values.needsOf(this.tool, args, needsOthers) };
  }

  /**
   * Words may only hold a success back: a made-up id often gets "No such order", and a write that
   * says no may have nothing else to show it. What was seen to happen outweighs them.
   */
  isSuccess({ record }: Attempt): boolean {
    const { outcome, result, trace, effect } = record;
    const wasDeclined = trace?.dialogs?.some(({ type, answer }) => type !== 'alert' && !answer);
    if (outcome !== 'ok' || wasDeclined || failedRequests(trace).some((each) => !isNotFound(each)))
      return false;
    if (dependsOnHeld(trace)) return record.rehearsed === true && !mayBeRefusal(result);
    if (!mayBeRefusal(result)) return true;
    const isLookup = effect === 'read' || !declaredEffect(this.tool);
    const isEmptySearch =
      isLookup && idParametersOf(this.tool).length === 0 && !failedRequests(trace).length;
    return isEmptySearch || judgeWrites(trace) !== undefined;
  }

  #noteValid(attempt: Attempt): void {
    const { tool, history } = this;
    const { args, record } = attempt;
    const [hasSucceeded, isHeld] = [this.isSuccess(attempt), dependsOnHeld(record.trace)];
    this.#noteTraffic(record);
    if (!history.firstCall || (hasSucceeded && history.successes === 0))
      history.firstCall = { attempt, way: this.wayTo(attempt) };
    if (!isHeld && !record.dryRun && !hasStatus(record, TOO_MANY_REQUESTS))
      this.outcomes.push({ args, hasSucceeded });
    if (!hasSucceeded) {
      if (isHeld) return;
      history.firstFailure ??= withoutOwnSecrets(tool, args, {
        answer: record.error?.message ?? record.result,
        requests: failureEvidence(failedRequests(record.trace).slice(0, 1)),
      });
      return;
    }
    if (!isHeld) this.context.values.learn(tool, args, record);
    if (record.dryRun) return;
    history.successes++;
    if (history.successes === 1 || hasActed(attempt) || !this.#mayBeRefused(args))
      history.keepAnswer(isHeld ? 'madeUp' : 'real', attempt);
    // A first success that sounds like a refusal, or that did nothing, gives way to a better one.
    const merit = (each: Attempt): number =>
      2 * Number(hasActed(each)) + Number(!mayBeRefusal(each.record.result));
    if (this.success && merit(attempt) <= merit(this.success)) return;
    this.success = attempt;
    this.inputs.base = args;
    history.base = args;
  }

  /** A handler may well refuse a blank text or a made-up id, in words that we cannot read. */
  #mayBeRefused(args: JsonObject): boolean {
    const isMadeUp = ({ name }: { name: string }): boolean =>
      !this.context.values
        .knownFor(this.tool)
        .get(name)
        ?.includes(args[name] as string);
    return (
      Object.values(args).some((value) => typeof value === 'string' && !value.trim()) ||
      idParametersOf(this.tool).some(isMadeUp)
    );
  }

  #noteTraffic(record: CallRecord): void {
    const asked =
      record.trace?.requests?.filter((each) => !each.held && !each.unsure && !isTelemetry(each)) ??
      [];
    const { traffic } = this.history;
    if (asked.length === 0) return;
    const isTurnedAway = ({ status = 0, failure }: (typeof asked)[number]): boolean =>
      failure === 'failed' || [401, 403, TOO_MANY_REQUESTS, 502, 503, 504].includes(status);
    traffic.asked++;
    traffic.turnedAway += Number(isTurnedAway(asked.at(-1)!));
    traffic.limited += Number(asked.at(-1)!.status === TOO_MANY_REQUESTS);
  }
}

function hasStatus({ trace }: CallRecord, wanted: number): boolean {
  return trace?.requests?.some(({ status }) => status === wanted) === true;
}
