import type { Caller } from '../calls/record.ts';
import { LIMITS } from '../limits.ts';
import { listTools } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import { count } from '../wording.ts';
import { ModelError, type Message, type Model } from './model.ts';
import { offer, type OfferedTool } from './offer.ts';
import type { AgentPipeline, Policy } from './policy.ts';
import { responseFor } from './response.ts';
import { withRetries } from './retry.ts';
import { findOffered, runCall } from './run-call.ts';
import { pageObstacle, repetition, type RunEnd } from './run-end.ts';
import { messagesOf, type AgentCall, type Step } from './step.ts';
import { DEFAULT_SYSTEM_PROMPT, withToday } from './system-prompt.ts';

export interface AgentOptions {
  model: Model;
  pipeline: AgentPipeline;
  policy: Policy;
  /** The conversation so far, up to the user's request. Its calls are not run. */
  history: readonly Message[];
  system?: string;
  caller?: Caller;
  signal?: AbortSignal;
  /** The most model requests in this run. */
  maxSteps?: number;
  /** The most characters of one result that reach the model. */
  resultChars?: number;
  /** A tool that is not offered cannot be called either. */
  isOffered?: (tool: Tool) => boolean;
  /** Gets the step under way, each time that it changes. */
  onStep?: (step: Step) => void;
}

export interface Run {
  end: RunEnd;
  /** The model's last words, if the run ended as `answered`. */
  answer: string;
  steps: Step[];
  /** Every call that the model asked for, in order, even of tools that do not exist. */
  calls: Required<Pick<AgentCall, 'asked' | 'record' | 'response'>>[];
  /** The given history, and what this run added. */
  history: Message[];
}

const STOPPED: RunEnd = { kind: 'stopped', message: 'Stopped.' };

/** Lets a model work on a page until it answers or must pause. A provider's failure is an end too. */
export async function runAgent(options: AgentOptions): Promise<Run> {
  const loop = new Loop(options);
  const end = await loop.run();
  const { steps, calls, history } = loop;
  return { end, answer: end.kind === 'answered' ? steps.at(-1)!.text : '', steps, calls, history };
}

class Loop {
  readonly steps: Step[] = [];
  readonly calls: Run['calls'] = [];
  readonly history: Message[];
  readonly #options: AgentOptions;
  readonly #signal: AbortSignal;

  constructor(options: AgentOptions) {
    this.#options = options;
    this.#signal = options.signal ?? new AbortController().signal;
    this.history = [...options.history];
  }

  async run(): Promise<RunEnd> {
    const { pipeline, maxSteps = LIMITS.agentSteps } = this.#options;
    // Later steps need no wait of their own: each call waits for what it sets off.
    await pipeline.host.settled(this.#signal);
    for (;;) {
      if (this.#signal.aborted) return STOPPED;
      const pause = pageObstacle(pipeline.host.frames()) ?? repetition(this.calls);
      if (pause) return pause;
      if (this.steps.length >= maxSteps) {
        return { kind: 'step-limit', message: `Reached the limit of ${count(maxSteps, 'step')}.` };
      }
      const end = await this.#takeStep();
      if (end) return end;
    }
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
      await withRetries(
        () => this.#askModel(),
        this.#signal,
        (retry) => this.#update({ retry }),
      );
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

  async #askModel(): Promise<void> {
    const { model, system = DEFAULT_SYSTEM_PROMPT } = this.#options;
    const all = this.#currentTools();
    const offered = all.slice(0, model.maxTools);
    this.#update({ offered, leftOut: all.length - offered.length, text: '', retry: undefined });
    const sentAt = performance.now();
    const { message, usage } = await model.generate({
      system: withToday(system),
      history: [...this.history],
      tools: offered,
      signal: this.#signal,
      onText: (piece) => this.#update({ text: this.#step.text + piece }),
      onExchange: (exchange) => this.#update({ exchange, durationMs: performance.now() - sentAt }),
    });
    const calls = message.calls.map((asked) => ({ asked, tool: findOffered(offered, asked.name) }));
    this.#update({ reply: message, text: message.text, usage, calls });
  }

  async #makeCall(index: number): Promise<void> {
    const { pipeline, policy, caller = 'agent', resultChars } = this.#options;
    const call = this.#step.calls[index]!;
    const update = (change: Partial<AgentCall>): void => {
      const { calls } = this.#step;
      this.#update({ calls: calls.with(index, { ...calls[index]!, ...change }) });
    };
    const record = await runCall(call, {
      pipeline,
      policy,
      caller,
      signal: this.#signal,
      current: this.#currentTools(),
      onPhase: (phase, tool) => update({ phase, tool }),
    });
    const response = responseFor(record, resultChars ?? LIMITS.modelResultChars);
    update({ record, response });
    this.calls.push({ asked: call.asked, record, response });
  }

  #currentTools(): OfferedTool[] {
    const { pipeline, isOffered = () => true } = this.#options;
    const frames = pipeline.host.frames();
    // Named before they are filtered, so that switching a tool off renames no other.
    const all = pageObstacle(frames) ? [] : offer(listTools(frames));
    return all.filter(({ tool }) => isOffered(tool));
  }

  get #step(): Step {
    return this.steps.at(-1)!;
  }

  #update(change: Partial<Step>): void {
    this.steps[this.steps.length - 1] = { ...this.#step, ...change };
    this.#options.onStep?.(this.#step);
  }
}
