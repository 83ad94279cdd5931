import { messageOf } from '../base/errors.ts';
import {
  describeProblem,
  isJsonObject,
  ownValue,
  type Json,
  type Problem,
} from '../base/json/value.ts';
import { LIMITS } from '../base/limits.ts';
import type { SchemaJobs } from '../tools/schema/jobs.ts';
import { effectLabel, effectOf, type Effect, type EffectLabel } from '../tools/effect.ts';
import type { AskAboutWrite, Guarding, HeldAnswer } from '../tools/guarding.ts';
import { listTools, type Frame, type ObservedCall, type ToolHost } from '../tools/host.ts';
import { argumentsSchema, toolKey, type Tool } from '../tools/tool.ts';
import { classify, notSent } from './classify.ts';
import { asDryRun, hasDryRun } from './conventions.ts';
import { execute, unlessStopped, type Sending } from './execute.ts';
import { noteIfCaught, whileOnPage } from './gate.ts';
import type { CaughtReads, Permit, Policy, Proposal } from './gate.ts';
import { startObservers, type Observer } from './observers.ts';
import type { CallEnd, Caller, CallPhase, CallRecord, CallStart } from './record.ts';
import { schemaHash } from './schema-hash.ts';

interface AnyCall extends Pick<Sending, 'limitWaiting' | 'dismissDialogs'> {
  tool: Tool;
  args: Json;
  /** From `parseJson`. These make the call invalid even when validation is skipped. */
  inexact?: Problem[];
  skipValidation?: boolean;
  signal?: AbortSignal;
  /** In a rehearsal: what its held requests are answered with. */
  answer?: HeldAnswer;
  /**
   * Resolves only once the record is complete. `true` also waits for the page to settle. `'own'`
   * waits only for the call's own requests and timers, which is far quicker, but may miss what a
   * framework does at its next render.
   */
  settle?: boolean | 'own';
  /** Gets the record when the call ends, and again each time that an observer adds to it. */
  onUpdate?: (record: CallRecord) => void;
  onPhase?: (phase: CallPhase, call: CallStart) => void;
}

/** A call that the user makes. It needs no approval, and is guarded only if they ask for that. */
export interface OwnCall extends AnyCall {
  caller: 'user' | 'replay';
  rehearse?: boolean;
  /** Pauses each of its writes for the user. */
  ask?: AskAboutWrite;
  /** Asks the user whether they meant it. A string denies the call with that reason. */
  confirm?: (call: CallStart) => Promise<true | string>;
}

/** A call that Toolscope, a model or a client chose. It cannot be made without a policy. */
export interface ChosenCall extends AnyCall, Pick<Proposal, 'repeat' | 'movedFrom'> {
  caller: Exclude<Caller, OwnCall['caller'] | 'other'>;
  policy: Policy;
  /** Ends the call this way, without a question and without sending it. It is still logged. */
  refusal?: CallEnd;
}

export type CallRequest = OwnCall | ChosenCall;

/** A pipeline, or a wrapper around one. */
export type CallingPipeline = Pick<Pipeline, 'host' | 'effectOf' | 'labelOf' | 'caught' | 'call'>;

export interface PipelineOptions {
  host: ToolHost;
  /** Rejects if the schema is broken or the time limit is passed. */
  validate: SchemaJobs['validate'];
  timeoutMs?: () => number;
  /** The effect that holds for a tool, where the user can override it. */
  effectOf?: (tool: Tool) => Effect;
  /** Share it among pipelines, so that a read that one has caught asks in all of them. */
  caught?: CaughtReads;
  /** The requests that the user knows to be reads on a tool's site, as lines of `readRequests`. */
  readRequests?: (tool: Tool) => readonly string[];
  observers?: readonly Observer[];
  /** A call was asked for. It has not been checked, approved or sent yet. */
  onStart?: (call: CallStart, tool: Tool) => void;
  /** A call is about to pass its gate, where it may wait for approval. */
  onAsk?: (call: CallStart, tool: Tool) => void;
  /** A call is about to be sent to its tool. It waits for a promise that this returns. */
  onSend?: (call: CallStart, tool: Tool) => Promise<void> | void;
  /** A call that was sent is running, or its form waits. `cancel` stops that call alone. */
  onPhase?: (phase: CallPhase, call: CallStart, cancel: () => void) => void;
  /** A call has ended, whether it was sent or not. */
  onRecord?: (record: CallRecord, tool: Tool) => void;
  /** An observer has added to a record that `onRecord` got earlier. */
  onUpdate?: (record: CallRecord, tool: Tool) => void;
}

const STOPPED_UNSENT = notSent('cancelled', 'The call was stopped before it was sent.');
const NO_GUARD = 'its requests cannot be held here';

/** The only way to call a tool. A call never rejects, and is never sent twice. */
export class Pipeline {
  readonly host: ToolHost;
  readonly caught: CaughtReads;
  readonly #options: PipelineOptions;
  readonly #declared: (tool: Tool) => Effect;
  readonly #completions = new WeakMap<CallRecord, Promise<CallRecord>>();

  constructor(options: PipelineOptions) {
    this.host = options.host;
    this.caught = options.caught ?? new Set<string>();
    this.#declared = options.effectOf ?? effectOf;
    this.#options = options;
  }

  /** The effect by which a chosen call is approved. A read that was caught counts as a write. */
  readonly effectOf = (tool: Tool): Effect =>
    this.#wasCaught(tool) ? 'write' : this.#declared(tool);

  /** As `effectOf`, which treats an undeclared or unknown effect as a write. This keeps the three apart. */
  readonly labelOf = (tool: Tool): EffectLabel => {
    const [effect, declared] = [this.effectOf(tool), effectLabel(tool)];
    if (effect !== 'write' || this.#wasCaught(tool)) return effect;
    // The user's own setting overrides the tool's fields, so it does not matter that they are unread.
    const atWorst = { ...tool, annotations: { consequentialHint: true } };
    if (declared === 'unknown' && this.#declared(atWorst) === 'irreversible') return 'unknown';
    return declared === 'undeclared' ? declared : effect;
  };

  async call(request: CallRequest): Promise<CallRecord> {
    const { tool } = request;
    const cancel = new AbortController();
    const signal = request.signal
      ? AbortSignal.any([request.signal, cancel.signal])
      : cancel.signal;
    const page = this.host.frames();
    const asked = this.#start(tool, request.args, request.caller);
    this.#options.onStart?.(asked, tool);
    const admitted =
      (await unlessStopped(signal, () => this.#admit(request, asked, page, signal))) ??
      STOPPED_UNSENT;
    if ('outcome' in admitted)
      return this.#finish({ ...asked, ...admitted, durationMs: 0 }, request);

    const { guarding } = admitted;
    // The wait for an approval is no part of the call, and a preview may have been made during it.
    const start = { ...admitted.start, startedAt: Date.now() };
    await unlessStopped(signal, async () => this.#options.onSend?.(start, tool));
    if (signal.aborted)
      return this.#finish({ ...start, ...STOPPED_UNSENT, durationMs: 0 }, request);

    const { host, validate, observers = [], timeoutMs, readRequests } = this.#options;
    const quick = request.settle === 'own';
    let settling: Promise<unknown> | undefined;
    const settled = async (): Promise<void> => {
      if (!quick && !signal.aborted) await (settling ??= host.settled(signal));
    };
    const context = { call: start, tool, host, validate, signal, quick, settled };
    const complete = startObservers(observers, context);

    const sentAt = performance.now();
    const end = await execute(host, {
      ...request,
      id: start.id,
      signal,
      guarding,
      readRequests: readRequests?.(tool),
      staysOnRoute: !isOwn(request) && start.effect !== 'read',
      timeoutMs: timeoutMs?.() ?? LIMITS.callTimeoutMs,
      onPhase: (phase) => {
        this.#options.onPhase?.(phase, start, () => cancel.abort());
        request.onPhase?.(phase, start);
      },
    });
    const record = this.#finish({ ...start, ...end, durationMs: since(sentAt) }, request);
    const completion = complete(record, (updated) => {
      noteIfCaught(this.caught, updated, tool);
      this.#options.onUpdate?.(updated, tool);
      request.onUpdate?.(updated);
    });
    this.#completions.set(record, completion);
    if (!request.settle) return record;
    await completion;
    await settled();
    return completion;
  }

  /** A record that `call` gave, once the observers have added all that they have. */
  async completed(record: CallRecord): Promise<CallRecord> {
    return this.#completions.get(record) ?? record;
  }

  /** Logs a call that another agent made. */
  observe({ tool, args, execution, durationMs }: ObservedCall): void {
    const start = this.#start(tool, args, 'other');
    const startedAt = Math.round(start.startedAt - durationMs);
    this.#finish({ ...start, ...classify(execution), startedAt, durationMs }, { tool });
  }

  #wasCaught(tool: Tool): boolean {
    return this.#declared(tool) === 'read' && this.caught.has(toolKey(tool));
  }

  #start(tool: Tool, args: Json, caller: Caller): CallStart {
    return {
      id: crypto.randomUUID(),
      startedAt: Date.now(),
      caller,
      url: this.host.frames()[0]?.url ?? '',
      origin: tool.origin,
      frame: tool.frame,
      tool: tool.name,
      source: tool.source,
      schemaHash: schemaHash(tool),
      scope: tool.scope,
      effect: isOwn({ caller }) || caller === 'other' ? this.#declared(tool) : this.effectOf(tool),
      partial: tool.partial,
      args,
      dryRun: (ownValue(args, 'dryRun') === true && hasDryRun(tool)) || undefined,
    };
  }

  /** Gives the terms on which the call is sent, or its end if it must not be. */
  async #admit(
    request: CallRequest,
    start: CallStart,
    page: readonly Frame[],
    signal: AbortSignal,
  ): Promise<CallEnd | { start: CallStart; guarding?: Guarding }> {
    request.onPhase?.('checking', start);
    const invalidity = await this.#check(request);
    if (invalidity || signal.aborted) return invalidity ?? STOPPED_UNSENT;
    const permit = isOwn(request)
      ? await this.#confirm(request, start)
      : await this.#passGate(request, start, page, signal);
    if ('outcome' in permit) return permit;

    const { as, ask } = permit;
    const isRead = as === 'read' || (!as && !isOwn(request) && start.effect === 'read');
    if (isRead) return { start: { ...start, effect: 'read' }, guarding: { mode: 'read', ask } };
    const { guard } = this.host;
    // A page that has had a rehearsal holds made-up data, which a real write could send.
    if (as !== 'rehearsal' && !guard?.isRehearsed) {
      return { start, guarding: ask && { mode: 'hold', ask } };
    }
    const obstacle = guard ? await guard.whyNoRehearsal() : NO_GUARD;
    if (obstacle) return notSent('denied', `${start.tool} was not rehearsed: ${obstacle}.`);
    const { answer } = request;
    const holdsRepeats =
      (start.effect === 'read' && answer !== undefined && !(Number(answer) < 400)) || undefined;
    return {
      start: { ...start, rehearsed: true },
      guarding: { mode: 'rehearse', answer, holdsRepeats },
    };
  }

  async #confirm(request: OwnCall, call: CallStart): Promise<Permit | CallEnd> {
    const { tool, confirm, rehearse, ask } = request;
    if (confirm) {
      this.#options.onAsk?.(call, tool);
      request.onPhase?.('asking', call);
    }
    const verdict = (await confirm?.(call).catch(messageOf)) ?? true;
    return verdict === true
      ? { as: rehearse ? 'rehearsal' : undefined, ask }
      : notSent('denied', verdict);
  }

  async #passGate(
    request: ChosenCall,
    call: CallStart,
    page: readonly Frame[],
    signal: AbortSignal,
  ): Promise<Permit | CallEnd> {
    const { tool, policy, refusal } = request;
    this.#options.onAsk?.(call, tool);
    request.onPhase?.('asking', call);
    if (refusal) return refusal;
    const proposal = this.#propose(request, call, signal);
    const verdict = await whileOnPage(this.host, page, tool, signal, async (asking) =>
      policy(proposal, asking),
    ).catch(messageOf);
    if (typeof verdict === 'string') return notSent('denied', verdict);
    return verdict === true ? {} : verdict;
  }

  #propose(request: ChosenCall, call: CallStart, signal: AbortSignal): Proposal {
    const { tool, args, caller, repeat, movedFrom } = request;
    const undeclaredOnSite = (): string[] => {
      const covered = listTools(this.host.frames()).filter(
        (each) => each.origin === tool.origin && this.labelOf(each) === 'undeclared',
      );
      return [...new Set(covered.map(({ name }) => name))];
    };
    // Only the user starts a preview, and that is its approval.
    const dryRun = { tool, caller, signal, policy: async () => true as const };
    const preview =
      hasDryRun(tool) && !call.dryRun
        ? () => this.call({ ...dryRun, args: asDryRun(args), settle: 'own' })
        : undefined;
    const [effect, wasCaught] = [this.labelOf(tool), this.#wasCaught(tool)];
    return { tool, call, effect, wasCaught, undeclaredOnSite, preview, repeat, movedFrom };
  }

  async #check({ tool, args, inexact, skipValidation }: CallRequest): Promise<CallEnd | undefined> {
    const whole = (message: string): CallEnd => invalid([{ pointer: '', message }]);
    if (inexact?.length) return invalid(inexact);
    if (!isJsonObject(args)) return whole('The arguments must be a JSON object.');
    try {
      if (JSON.stringify(args).length > LIMITS.argumentsSize) {
        return whole('The arguments are past the limit of 32 MB.');
      }
      if (skipValidation) return undefined;
      const problems = await this.#options.validate(argumentsSchema(tool), args);
      return problems.length > 0 ? invalid(problems) : undefined;
    } catch (error) {
      return {
        ...whole(`The arguments could not be checked. ${messageOf(error)}`),
        unchecked: true,
      };
    }
  }

  #finish(
    record: CallRecord,
    { tool, onUpdate }: Pick<CallRequest, 'tool' | 'onUpdate'>,
  ): CallRecord {
    this.#options.onRecord?.(record, tool);
    onUpdate?.(record);
    return record;
  }
}

function invalid(problems: Problem[]): CallEnd {
  return { ...notSent('invalid', problems.map(describeProblem).join('\n')), problems };
}

function isOwn(request: { caller: Caller }): request is OwnCall {
  return request.caller === 'user' || request.caller === 'replay';
}

function since(start: number): number {
  return Math.round((performance.now() - start) * 10) / 10;
}
