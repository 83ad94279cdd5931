import type { Policy } from '../calls/gate.ts';
import type { CallingPipeline, ChosenCall } from '../calls/pipeline.ts';
import { LIMITS } from '../base/limits.ts';
import { gapsOf, type Gap } from '../tools/gaps.ts';
import { listTools, type Frame } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import { count } from '../base/text.ts';
import { ModelError, type Message, type Model } from './model.ts';
import { isDebuggingTool, offer, type OfferedTool } from './offer.ts';
import { pageChange } from '../calls/page-change.ts';
import { imagesFor, responseFor } from './response.ts';
import { withRetries } from './retry.ts';
import { findOffered, runCall, wasRefused } from './run-call.ts';
import { otherSite, pageObstacle, repetition, type RunEnd } from './run-end.ts';
import { gapsIn, messagesOf, type AgentCall, type Step } from './step.ts';
import { DEFAULT_SYSTEM_PROMPT, withToday } from './system-prompt.ts';
import { UnconfirmedCalls } from './unconfirmed.ts';

export interface AgentOptions {
  model: Model;
  pipeline: CallingPipeline;
  policy: Policy;
  /** The conversation so far, up to the user's request. Its calls are not run. */
  history: readonly Message[];
  system?: string;
  caller?: ChosenCall['caller'];
  signal?: AbortSignal;
  /** The most model requests in this run. */
  maxSteps?: number;
  /** The most characters of one result that reach the model. */
  resultChars?: number;
  /** A tool that is not offered cannot be called either. */
  isOffered?: (tool: Tool) => boolean;
  /** Also offers the tools that are marked with `annotations.debugging`. */
  debuggingTools?: boolean;
  /** The calls of the conversation's earlier runs that may have acted. This run adds its own. */
  unconfirmed?: UnconfirmedCalls;
  /** The origin that the run is for. It pauses on another, unless its own call went there. */
  site?: string;
  /** Awaited before a write is sent, so that the step which says so can be saved first. */
  beforeWrite?: () => Promise<void>;
  /** Gets the step under way, each time that it changes. */
  onStep?: (step: Step) => void;
}

export interface Run {
  end: RunEnd;
  /** The model's final answer, if the run ended as `answered`. */
  answer: string;
  steps: Step[];
  /** Every call that the model asked for, in order, even of tools that do not exist. */
  calls: Required<Pick<AgentCall, 'asked' | 'record' | 'response'>>[];
  /** Why some of the page's tools may not have been offered, in any step. */
  gaps: Gap[];
  /** The given history, and what this run added. */
  history: Message[];
}

const STOPPED: RunEnd = { kind: 'stopped', message: 'Stopped.' };

/** Runs a model on a page until it answers or must pause. A provider's failure ends the run too. */
export async function runAgent(options: AgentOptions): Promise<Run> {
  const loop = new Loop(options);
  const end = await loop.run();
  const { steps, calls, history } = loop;
  const answer = end.kind === 'answered' ? steps.at(-1)!.text : '';
  return { end, answer, steps, calls, gaps: gapsIn(steps), history };
}

class Loop {
  readonly steps: Step[] = [];
  readonly calls: Run['calls'] = [];
  readonly history: Message[];
  readonly #options: AgentOptions;
  readonly #signal: AbortSignal;
  readonly #unconfirmed: UnconfirmedCalls;
  /** The page whose tools were last offered. */
  #seen: readonly Frame[] = [];
  /** That page, or the one that the run's own calls have led to since. */
  #expected: readonly Frame[] = [];
  /** Set from when something else changes the page's address until a write is approved there. */
  #movedFrom?: string;

  constructor(options: AgentOptions) {
    this.#options = options;
    this.#signal = options.signal ?? new AbortController().signal;
    this.#unconfirmed = options.unconfirmed ?? new UnconfirmedCalls();
    this.history = [...options.history];
  }

  async run(): Promise<RunEnd> {
    const { pipeline, maxSteps = LIMITS.agentSteps } = this.#options;
    for (;;) {
      // Each call already waits for the page to settle, so wait only at the start and after outside
      // changes.
      if (pipeline.host.frames() !== this.#expected) await pipeline.host.settled(this.#signal);
      if (this.#signal.aborted) return STOPPED;
      const pause = this.#obstacle() ?? repetition(this.calls);
      if (pause) return pause;
      if (this.steps.length >= maxSteps) {
        return { kind: 'step-limit', message: `Reached the limit of ${count(maxSteps, 'step')}.` };
      }
      const end = await this.#takeStep();
      if (end) return end;
    }
  }

  #obstacle(): RunEnd | undefined {
    const { pipeline, site } = this.#options;
    const frames = pipeline.host.frames();
    const obstacle = pageObstacle(frames);
    if (obstacle || site === undefined) return obstacle;
    const { origin } = frames[0]!;
    return origin === (this.#expected[0]?.origin ?? site) ? undefined : otherSite(origin);
  }

  async #takeStep(): Promise<RunEnd | undefined> {
    const model = this.#options.model.name;
    this.steps.push({
      id: crypto.randomUUID(),
      model,
      offered: [],
      leftOut: 0,
      text: '',
      calls: [],
    });
    try {
      const pause = await withRetries(
        // The page may have changed during the wait for a retry.
        async () => (this.#step.retry && this.#obstacle()) ?? this.#askModel(),
        this.#signal,
        (retry) => this.#update({ retry }),
      );
      if (pause) {
        this.#update({ retry: undefined });
        return pause;
      }
    } catch (error) {
      this.#update({ retry: undefined });
      if (this.#signal.aborted) return STOPPED;
      if (!(error instanceof ModelError)) throw error;
      return { kind: 'failed', fault: error.fault, message: error.message };
    }
    for (const index of this.#step.calls.keys()) await this.#makeCall(index);
    this.history.push(...messagesOf(this.#step));
    return this.#step.calls.length === 0 ? { kind: 'answered', message: 'Answered.' } : undefined;
  }

  async #askModel(): Promise<undefined> {
    const { model, pipeline, system = DEFAULT_SYSTEM_PROMPT } = this.#options;
    const frames = pipeline.host.frames();
    const change = pageChange(this.#expected, frames);
    if (change && change.from !== change.to) this.#movedFrom ??= change.from;
    this.#seen = this.#expected = frames;

    const named = this.#currentTools();
    const all = named.filter(({ tool }) => this.#isOffered(tool));
    const offered = all.slice(0, model.maxTools);
    this.#update({
      origin: frames[0]?.origin,
      gaps: gapsOf(frames),
      offered,
      leftOut: all.length - offered.length,
      text: '',
      retry: undefined,
      sentAt: Date.now(),
    });
    const start = performance.now();
    const { message, usage, warnings } = await model.generate({
      system: withToday(system),
      history: [...this.history],
      tools: offered,
      signal: this.#signal,
      onText: (piece) => this.#update({ text: this.#step.text + piece }),
      onExchange: (exchange) => this.#update({ exchange, durationMs: performance.now() - start }),
    });
    const calls = message.calls.map((asked) => ({ asked, tool: findOffered(named, asked.name) }));
    this.#update({ reply: message, text: message.text, usage, warnings, calls });
  }

  async #makeCall(index: number): Promise<void> {
    const { pipeline, policy, caller = 'agent', resultChars } = this.#options;
    const call = this.#step.calls[index]!;
    const update = (change: Partial<AgentCall>): void => {
      const { calls } = this.#step;
      this.#update({ calls: calls.with(index, { ...calls[index]!, ...change }) });
    };
    const approve: Policy = async (proposal, signal) => {
      const verdict = await policy(proposal, signal);
      if (typeof verdict === 'string' || signal.aborted || proposal.effect === 'read')
        return verdict;
      this.#movedFrom = undefined;
      update({ phase: 'running', start: proposal.call });
      await this.#options.beforeWrite?.();
      return verdict;
    };
    const record = await runCall(call, {
      pipeline,
      policy: approve,
      caller,
      signal: this.#signal,
      unconfirmed: this.#unconfirmed,
      current: this.#currentTools(),
      isOffered: this.#isOffered,
      seen: this.#seen,
      expected: this.#expected,
      movedFrom: this.#movedFrom,
      followsRefusal: this.#step.calls.some((each) => wasRefused(each.record)),
      onChange: update,
    });
    if (record.sent) this.#expected = pipeline.host.frames();
    const response = responseFor(record, resultChars ?? LIMITS.modelResultChars);
    update({ record, response, images: imagesFor(record), start: undefined });
    this.calls.push({ asked: call.asked, record, response });
  }

  /** Tools that are not offered get a name too, so that switching one off renames no other. */
  #currentTools(): OfferedTool[] {
    const frames = this.#options.pipeline.host.frames();
    return pageObstacle(frames) ? [] : offer(listTools(frames));
  }

  readonly #isOffered = (tool: Tool): boolean => {
    const { debuggingTools = false, isOffered } = this.#options;
    return (debuggingTools || !isDebuggingTool(tool)) && (isOffered?.(tool) ?? true);
  };

  get #step(): Step {
    return this.steps.at(-1)!;
  }

  #update(change: Partial<Step>): void {
    this.steps[this.steps.length - 1] = { ...this.#step, ...change };
    this.#options.onStep?.(this.#step);
  }
}
