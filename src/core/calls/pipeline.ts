import { messageOf } from '../errors.ts';
import { describeProblem, isJsonObject, ownValue, type Json, type Problem } from '../json/value.ts';
import { LIMITS } from '../limits.ts';
import type { SchemaJobs } from '../schema/jobs.ts';
import { effectOf, type Effect } from '../tools/effect.ts';
import type { ObservedCall, ToolHost } from '../tools/host.ts';
import { argumentsSchema, type Tool } from '../tools/tool.ts';
import { duration } from '../wording.ts';
import { classify, notSent, unanswered } from './classify.ts';
import { hasDryRun } from './conventions.ts';
import { startObservers, type Observer } from './observers.ts';
import type { CallEnd, Caller, CallRecord, CallStart } from './record.ts';
import { schemaHash } from './schema-hash.ts';

/** `true` lets the call run; a string denies it, and says why; an end ends it so, unsent. */
export type Gate = (call: CallStart, signal: AbortSignal) => Promise<true | string | CallEnd>;

export type CallPhase = 'checking' | 'asking' | 'running' | 'waiting';

export interface CallRequest {
  tool: Tool;
  args: Json;
  caller: Caller;
  /** From `parseJson`. These make the call invalid even when validation is skipped. */
  inexact?: Problem[];
  skipValidation?: boolean;
  /** Keeps the time limit running while a form waits for its user. */
  limitWaiting?: boolean;
  /** Answers the call's own dialogs with Cancel, without showing them. */
  dismissDialogs?: boolean;
  gate?: Gate;
  signal?: AbortSignal;
  /**
   * Resolves only once the record is complete. `true` also waits for the page to settle. `'own'`
   * waits only for the call's own requests and timers, which is far quicker, but may miss what a
   * framework does at its next render.
   */
  settle?: boolean | 'own';
  /** Gets the record when the call ends, and again each time that an observer adds to it. */
  onUpdate?: (record: CallRecord) => void;
  /** `waiting`: a form is filled, and waits for its user. */
  onPhase?: (phase: CallPhase, call: CallStart) => void;
}

export interface PipelineOptions {
  host: ToolHost;
  /** Rejects if the schema is broken or the time limit is passed. */
  validate: SchemaJobs['validate'];
  timeoutMs?: () => number;
  /** The effect that holds for a tool, where the user can override it. */
  effectOf?: (tool: Tool) => Effect;
  observers?: readonly Observer[];
  /** A call was asked for. It has not been checked, approved or sent yet. */
  onStart?: (call: CallStart, tool: Tool) => void;
  /** A call is about to pass its gate, where it may wait for approval. */
  onAsk?: (call: CallStart, tool: Tool) => void;
  /** A call is about to be sent to its tool. It waits for a promise that this returns. */
  onSend?: (call: CallStart, tool: Tool) => Promise<void> | void;
  /** A call has ended, whether it was sent or not. */
  onRecord?: (record: CallRecord, tool: Tool) => void;
  /** An observer has added to a record that `onRecord` got earlier. */
  onUpdate?: (record: CallRecord, tool: Tool) => void;
}

const STOPPED_UNSENT = notSent('cancelled', 'The call was stopped before it was sent.');
const STOPPED_UNSUBMITTED: CallEnd = {
  ...unanswered('cancelled', 'The call was stopped. The form was filled in, but not submitted.'),
  unsubmitted: true,
};

/** The only way to call a tool. A call never rejects, and is never sent twice. */
export class Pipeline {
  readonly host: ToolHost;
  readonly effectOf: (tool: Tool) => Effect;
  readonly #options: PipelineOptions;
  readonly #completions = new WeakMap<CallRecord, Promise<CallRecord>>();

  constructor(options: PipelineOptions) {
    this.host = options.host;
    this.effectOf = options.effectOf ?? effectOf;
    this.#options = options;
  }

  async call(request: CallRequest): Promise<CallRecord> {
    const { tool, signal = new AbortController().signal } = request;
    const start = this.#start(tool, request.args, request.caller);
    this.#options.onStart?.(start, tool);
    const refusal =
      (await unlessStopped(signal, () => this.#admit(request, start, signal))) ??
      (await unlessStopped(signal, async () => void (await this.#options.onSend?.(start, tool)))) ??
      (signal.aborted ? STOPPED_UNSENT : undefined);
    if (refusal) return this.#finish({ ...start, ...refusal, durationMs: 0 }, request);

    const { host, validate, observers = [] } = this.#options;
    const quick = request.settle === 'own';
    let settling: Promise<unknown> | undefined;
    const settled = async (): Promise<void> => {
      if (!quick && !signal.aborted) await (settling ??= host.settled(signal));
    };
    const context = { call: start, tool, host, validate, signal, quick, settled };
    const complete = startObservers(observers, context);

    const sentAt = performance.now();
    const end = await this.#execute(request, start, signal);
    const record = this.#finish({ ...start, ...end, durationMs: since(sentAt) }, request);
    const completion = complete(record, (updated) => {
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
      effect: this.effectOf(tool),
      partial: tool.partial,
      args,
      dryRun: (ownValue(args, 'dryRun') === true && hasDryRun(tool)) || undefined,
    };
  }

  /** Gives the call's end if it must not be sent. */
  async #admit(
    request: CallRequest,
    start: CallStart,
    signal: AbortSignal,
  ): Promise<CallEnd | undefined> {
    request.onPhase?.('checking', start);
    const refusal = await this.#check(request);
    if (refusal) return refusal;
    if (!request.gate || signal.aborted) return undefined;
    this.#options.onAsk?.(start, request.tool);
    request.onPhase?.('asking', start);
    const verdict = await request.gate(start, signal).catch(messageOf);
    if (verdict === true) return undefined;
    return typeof verdict === 'string' ? notSent('denied', verdict) : verdict;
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

  #execute(request: CallRequest, start: CallStart, signal: AbortSignal): Promise<CallEnd> {
    const timeoutMs = this.#options.timeoutMs?.() ?? LIMITS.callTimeoutMs;
    const inPage = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let ended = false;
    let isWaiting = false;

    const run = (): Promise<CallEnd> =>
      new Promise((resolve) => {
        const onWaiting = (waiting: boolean): void => {
          if (ended) return;
          isWaiting = waiting;
          request.onPhase?.(waiting ? 'waiting' : 'running', start);
          clearTimeout(timer);
          if (waiting && !request.limitWaiting) return;
          const message = waiting
            ? `The form was filled, and not submitted within ${duration(timeoutMs)}.`
            : `No answer within ${duration(timeoutMs)}. The tool may still have acted.`;
          const end = { ...unanswered('timeout', message), unsubmitted: waiting || undefined };
          timer = setTimeout(resolve, timeoutMs, end);
        };
        onWaiting(false);
        void this.host
          .call(request.tool, request.args, {
            id: start.id,
            dismissDialogs: request.dismissDialogs,
            signal: inPage.signal,
            onWaiting,
          })
          .then(classify, (error: unknown) => unanswered('gone', messageOf(error)))
          .then(resolve);
      });

    return unlessStopped(signal, run).then((answer) => {
      const end = answer ?? (isWaiting ? STOPPED_UNSUBMITTED : classify({ kind: 'cancelled' }));
      ended = true;
      clearTimeout(timer);
      if (end.outcome === 'cancelled' || end.outcome === 'timeout') inPage.abort();
      return end;
    });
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

/** Gives `undefined` as soon as the signal aborts. */
function unlessStopped<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    const stop = (): void => resolve(undefined);
    signal.addEventListener('abort', stop);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', stop));
  });
}

function since(start: number): number {
  return Math.round((performance.now() - start) * 10) / 10;
}
