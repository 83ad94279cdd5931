import type { Policy } from '../../calls/gate.ts';
import type { Outgoing } from '../../calls/guard/outgoing.ts';
import type { CallingPipeline } from '../../calls/pipeline.ts';
import type { CallRecord } from '../../calls/record.ts';
import { messageOf } from '../../base/errors.ts';
import { isUnsureOfNavigation } from '../../calls/host/page-trace.ts';
import { SILENT } from '../../calls/host/settle.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { placeOfPage, routeOf } from '../../tools/detour.ts';
import { lossOf } from '../../tools/gaps.ts';
import type { HeldAnswer } from '../../tools/guarding.ts';
import type { Frame } from '../../tools/host.ts';
import { findSameTool } from '../../tools/same-tool.ts';
import type { Tool } from '../../tools/tool.ts';

/** A call to make before another. */
export interface EarlierCall {
  tool: string;
  arguments: JsonObject;
}

/** A page whose tools are to be checked. */
export interface PageToCheck {
  pipeline: CallingPipeline;
  /** Loads the page again as it was at the start. Without it, a tool that has gone stays gone. */
  restore?: () => Promise<void>;
  /** Loads the page in a new tab, in the place of one that has hung or crashed. */
  replace?: () => Promise<void>;
  /** Loads the page again with what it has stored. It is absent where that would cost the user their work. */
  reload?: () => Promise<void>;
  /** Opens a copy that is thrown away, in which tools can be rehearsed. It rejects with the reason if it cannot. */
  openCopy?: () => Promise<PageCopy>;
  /** Whether the page's server still takes connections. */
  isServerUp?: () => Promise<boolean>;
  /** The user works in this page. So it is loaded again only once a call has left it. */
  isUsersPage?: boolean;
  /** How to get the page into its state, where its address alone is not enough. */
  reachedBy?: { url: string; after: EarlierCall[] };
  /** The host submits a form that waits for its user. */
  submitsForms?: boolean;
}

export interface PageCopy extends PageToCheck {
  close: () => Promise<void>;
}

/** Ends the check of one tool. The message says why, in words that follow the tool's name. */
export class Halt extends Error {
  override name = 'Halt';
  /** `intended`: the check chose to stop. `unfinished`: it lost its page. Else the tool is the cause. */
  readonly kind?: 'intended' | 'unfinished';

  constructor(reason: string, kind?: Halt['kind']) {
    super(reason);
    this.kind = kind;
  }
}

/** How one call differs from the usual. */
export interface CallTerms {
  /** Waits for the page to settle, and traces what it shows. That is several times slower. */
  isThorough?: boolean;
  /** Rehearses it, whatever its effect, and answers its requests with this. */
  fault?: HeldAnswer;
  /** Cancels it after this time, and gives the record with what it tried to send afterwards. */
  cancelAfterMs?: number;
  /** Gets each request that a rehearsal holds, whole. */
  onHeld?: (request: Outgoing) => void;
}

export interface PageEvents {
  policy: Policy;
  /** Gets each call's record once it is complete, and again if a write of it is held after that. */
  onRecord: (tool: Tool, args: JsonObject, record: CallRecord, isLate: boolean) => void;
}

/** Calls a page's tools while they navigate, come and go, and brings the page back when it must. */
export class CheckedPage {
  readonly spec: PageToCheck;
  readonly signal: AbortSignal;
  /** The page's address when the check began. */
  readonly url: string;
  /** It has stopped answering, and loading it again did not help. */
  isStuck = false;
  /** Invalid input has been sent since it was loaded. */
  hasHadInvalid = false;
  readonly #events: PageEvents;
  /** The address to which the check's own calls and loads have led. */
  #expectedUrl: string;
  #hasUserLeft = false;
  #isAsLoaded = true;
  #hasStored = false;
  #needsServer = false;
  #wasLeftByCall = false;
  #found = { frames: [] as readonly Frame[], tools: new Map<Tool, Tool | undefined>() };

  constructor(spec: PageToCheck, signal: AbortSignal, events: PageEvents) {
    this.spec = spec;
    this.signal = signal;
    this.#events = events;
    this.url = this.#expectedUrl = this.currentUrl;
  }

  get frames(): readonly Frame[] {
    return this.spec.pipeline.host.frames();
  }

  get currentUrl(): string {
    return this.frames[0]?.url ?? '';
  }

  get hasCrashed(): boolean {
    return lossOf(this.frames).length > 0;
  }

  get isOnOtherRoute(): boolean {
    return !isSameRoute(this.url, this.currentUrl);
  }

  /** An approval is for the page where the check began, with its query. */
  get isElsewhere(): boolean {
    return placeOfPage(this.url) !== placeOfPage(this.currentUrl);
  }

  /** The user has gone to another route. That ends the check, even if they come back. */
  get hasUserLeft(): boolean {
    const isMoved =
      this.spec.isUsersPage && !this.hasCrashed && !isSameRoute(this.#expectedUrl, this.currentUrl);
    return (this.#hasUserLeft ||= isMoved === true);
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
  async call(tool: Tool, args: JsonObject, terms: CallTerms = {}): Promise<CallRecord> {
    const { isThorough, fault, cancelAfterMs, onHeld } = terms;
    const { pipeline, submitsForms } = this.spec;
    const { frames } = this;
    const cancel = new AbortController();
    const timer = cancelAfterMs && setTimeout(() => cancel.abort(), cancelAfterMs);
    const stopListening =
      onHeld && pipeline.host.guard?.onHeld((request, isCalls) => isCalls && onHeld(request));
    let latest: CallRecord;
    this.#isAsLoaded = false;
    let isLate = false;
    const record = await pipeline.call({
      tool,
      args,
      caller: 'check',
      policy: fault ? async () => ({ as: 'rehearsal' }) : this.#events.policy,
      answer: fault,
      onUpdate: (updated) => {
        latest = updated;
        if (isLate) this.#events.onRecord(tool, args, updated, true);
      },
      skipValidation: true,
      limitWaiting: true,
      dismissDialogs: true,
      settle: isThorough ? true : 'own',
      signal: tool.form || timer ? AbortSignal.any([this.signal, cancel.signal]) : this.signal,
      onPhase: (phase) => phase === 'waiting' && !submitsForms && cancel.abort(),
    });
    isLate = true;
    clearTimeout(timer);
    stopListening?.();
    this.#hasStored ||= record.trace?.storage !== undefined;
    this.#events.onRecord(tool, args, record, false);
    const { navigatedTo, tools } = record.trace ?? {};
    // A page that nobody in it is known to have loaded was loaded from the address bar.
    const isNewDocument = this.frames[0]?.documentId !== frames[0]?.documentId;
    const isByCall = navigatedTo && !(isNewDocument && isUnsureOfNavigation(record.trace));
    if (this.frames !== frames || navigatedTo || tools || record.outcome === 'gone') {
      await this.settled();
    }
    if (isByCall) [this.#wasLeftByCall, this.#expectedUrl] = [true, this.currentUrl];
    if (!record.sent && this.hasUserLeft) throw USER_LEFT;
    if (record.outcome !== 'cancelled' || !timer) return record;
    const before = record.trace?.requests?.length ?? 0;
    await pipeline.host.guard?.finish(this.signal);
    return { ...record, trace: { requests: latest!.trace?.requests?.slice(before) } };
  }

  /** Whether the page may be loaded again for the check's own ends. */
  get mayReload(): boolean {
    return this.spec.reload !== undefined && !this.isStuck;
  }

  /**
   * Loads the page again, with what it has stored. False if it then needed a server, which a
   * rehearsed page cannot reach. It is put back as it was at the start in that case.
   */
  async reload(): Promise<boolean> {
    if (this.#needsServer) return false;
    const stopListening = this.spec.pipeline.host.guard?.onHeld(() => (this.#needsServer = true));
    await this.#load(this.spec.reload!).finally(stopListening);
    if (this.#needsServer) await this.#load(this.spec.restore!);
    return !this.#needsServer;
  }

  /** Loads the page again as it was at the start, and its storage too if a call has written there. */
  async renew(): Promise<void> {
    const { replace, restore, reload } = this.spec;
    if (this.#isAsLoaded && !this.#hasStored) return;
    await this.#load((this.#hasStored && replace) || restore || reload!);
    this.#hasStored = false;
  }

  settled(): Promise<boolean> {
    return this.spec.pipeline.host.settled(this.signal);
  }

  /** After a call that did not end: a handler that loops or crashes takes its whole page along. */
  async recover(): Promise<void> {
    const isSilent = async (): Promise<boolean> =>
      !(await this.settled()) && this.frames.some(({ busy }) => busy?.includes(SILENT));
    if (!this.hasCrashed && !(await isSilent())) return;
    const { replace } = this.spec;
    const isBack = replace ? await this.#load(replace) : await this.restore();
    this.isStuck = !isBack || (await isSilent());
  }

  /** Loads the page again, if that is allowed and could change anything. */
  async restore(): Promise<boolean> {
    const { restore, isUsersPage } = this.spec;
    const hasLeft = this.currentUrl !== this.url;
    if (!restore || this.signal.aborted || this.hasUserLeft) return false;
    if (isUsersPage ? !(hasLeft && this.#wasLeftByCall) : !hasLeft && this.#isAsLoaded)
      return false;
    return this.#load(restore);
  }

  async #load(load: () => Promise<void>): Promise<true> {
    try {
      await load();
    } catch (error) {
      this.isStuck = true;
      throw new Halt(
        `needs the page to load again, and that failed: ${messageOf(error)}`,
        'unfinished',
      );
    }
    this.#isAsLoaded = true;
    this.hasHadInvalid = false;
    this.#wasLeftByCall = false;
    this.#expectedUrl = this.currentUrl;
    return true;
  }
}

export const USER_LEFT: Halt = new Halt(
  'was to be checked on a page that the tab has since left',
  'unfinished',
);

function isSameRoute(...urls: [string, string]): boolean {
  const [one, other] = urls.map((url) =>
    URL.canParse(url) ? new URL(url).origin + routeOf(new URL(url)) : url,
  );
  return one === other;
}
