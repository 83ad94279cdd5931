import type { AgentPipeline } from '../agent/policy.ts';
import type { CallRecord } from '../calls/record.ts';
import { messageOf } from '../errors.ts';
import { SILENT } from '../host/settle.ts';
import type { JsonObject } from '../json/value.ts';
import { routeOf } from '../tools/detour.ts';
import type { Frame } from '../tools/host.ts';
import { findSameTool } from '../tools/same-tool.ts';
import type { Tool } from '../tools/tool.ts';

/** A call to make before another. */
export interface EarlierCall {
  tool: string;
  arguments: JsonObject;
}

/** A page whose tools are to be checked. */
export interface PageToCheck {
  pipeline: AgentPipeline;
  /** Loads the page again as it was at the start. Without it, a tool that has gone stays gone. */
  restore?: () => Promise<void>;
  /** The user works in this page. So it is loaded again only once a call has left it. */
  isUsersPage?: boolean;
  /** How to get the page into its state, where its address alone is not enough. */
  reachedBy?: { url: string; after: EarlierCall[] };
  /** The host submits a form that waits for its user. */
  submitsForms?: boolean;
}

/** Ends the check of one tool. The message says why, in words that follow the tool's name. */
export class Halt extends Error {
  override name = 'Halt';
  /** The check chose to stop. Nothing is wrong with the page. */
  readonly intended: boolean;

  constructor(reason: string, intended = false) {
    super(reason);
    this.intended = intended;
  }
}

/** Calls a page's tools while they navigate, come and go, and brings the page back when it must. */
export class CheckedPage {
  readonly spec: PageToCheck;
  readonly signal: AbortSignal;
  /** The page's address when the check began. */
  readonly url: string;
  /** It has stopped answering, and loading it again did not help. */
  isStuck = false;
  #isAsLoaded = true;
  #wasLeftByCall = false;
  #found = { frames: [] as readonly Frame[], tools: new Map<Tool, Tool | undefined>() };

  constructor(spec: PageToCheck, signal: AbortSignal) {
    this.spec = spec;
    this.signal = signal;
    this.url = this.currentUrl;
  }

  get frames(): readonly Frame[] {
    return this.spec.pipeline.host.frames();
  }

  get currentUrl(): string {
    return this.frames[0]?.url ?? '';
  }

  get isOnOtherRoute(): boolean {
    const [start, now] = [this.url, this.currentUrl].map((url) =>
      URL.canParse(url) ? routeOf(new URL(url)) : url,
    );
    return start !== now;
  }

  /** Differs after each navigation. Answers from different visits are never compared. */
  get visit(): string {
    return this.frames.map(({ documentId, url }) => `${documentId} ${url}`).join('\n');
  }

  /** The present registration of a tool that was listed earlier. */
  find(listed: Tool): Tool | undefined {
    const { frames } = this;
    if (this.#found.frames !== frames) this.#found = { frames, tools: new Map() };
    const { tools } = this.#found;
    if (!tools.has(listed)) tools.set(listed, findSameTool(frames, listed).tool);
    return tools.get(listed);
  }

  /** Sends arguments as they are, and waits for the call's own work. */
  async call(tool: Tool, args: JsonObject): Promise<CallRecord> {
    const { pipeline, submitsForms } = this.spec;
    const { frames } = this;
    const waiting = new AbortController();
    this.#isAsLoaded = false;
    const record = await pipeline.call({
      tool,
      args,
      caller: 'check',
      skipValidation: true,
      limitWaiting: true,
      dismissDialogs: true,
      settle: 'own',
      signal: tool.form ? AbortSignal.any([this.signal, waiting.signal]) : this.signal,
      onPhase: (phase) => phase === 'waiting' && !submitsForms && waiting.abort(),
    });
    const { navigatedTo, tools } = record.trace ?? {};
    if (navigatedTo) this.#wasLeftByCall = true;
    if (this.frames !== frames || navigatedTo || tools || record.outcome === 'gone') {
      await this.settled();
    }
    return record;
  }

  settled(): Promise<boolean> {
    return this.spec.pipeline.host.settled(this.signal);
  }

  /** After a call that did not end: a handler that loops holds up every other tool of its page. */
  async recover(): Promise<void> {
    const isSilent = async (): Promise<boolean> =>
      !(await this.settled()) && this.frames.some(({ busy }) => busy?.includes(SILENT));
    if (await isSilent()) this.isStuck = !(await this.restore()) || (await isSilent());
  }

  /** Loads the page again, if that is allowed and could change anything. */
  async restore(): Promise<boolean> {
    const { restore, isUsersPage } = this.spec;
    const hasLeft = this.currentUrl !== this.url;
    if (!restore || this.signal.aborted) return false;
    if (isUsersPage ? !(hasLeft && this.#wasLeftByCall) : !hasLeft && this.#isAsLoaded)
      return false;
    try {
      await restore();
    } catch (error) {
      this.isStuck = true;
      throw new Halt(`needs the page to load again, and that failed: ${messageOf(error)}`);
    }
    this.#isAsLoaded = true;
    this.#wasLeftByCall = false;
    return true;
  }
}
