import { messageOf } from '../../base/errors.ts';
import type { Json } from '../../base/json/value.ts';
import type { Orders } from '../guard/outgoing.ts';
import { LIMITS } from '../../base/limits.ts';
import type {
  CallWatch,
  Execution,
  Frame,
  HostCallOptions,
  ObservedCall,
  PageHost,
  StoredValue,
  TypedPassword,
} from '../../tools/host.ts';
import type { Question } from '../protocol/messages.ts';
import type { Tool } from '../../tools/tool.ts';
import { watchSubmission } from './form-result.ts';
import { afterEvent, AT_REST, type FrameNavigation, type NavigationEvent } from './navigations.ts';
import { statusOf, toFrame, type DocumentInfo, type PageDocument } from './page-document.ts';
import type { PageState } from './page-state.ts';
import { PageTrace } from './page-trace.ts';
import { PendingWork, type Clock } from './pending-work.ts';
import type { PageRequest } from './polling.ts';
import { ProbeLink, type Answer } from './probe-link.ts';
import { settle } from './settle.ts';
import { toolsPerFrame } from './share-limit.ts';
import { TabGuard, type GuardOptions } from './tab-guard.ts';

/** A page that is stuck must not hold up the record of its call. */
const STORED_MS = 1000;
const MOST_TYPED = 200;

const CLOCK: Clock = {
  now: () => performance.now(),
  setTimer: (callback, ms) => setTimeout(callback, ms),
  clearTimer: (timer) => clearTimeout(timer),
};

/**
 * The host for a tab whose frames run the probe. The extension and the CLI each tell it what their
 * browser says (documents, navigations, new tabs) and carry its messages.
 */
export class ProbedPage implements PageHost, PageState {
  documents: readonly PageDocument[] = [];
  readonly opened = new Set<ProbedPage>();
  readonly guard: TabGuard;

  #frames?: readonly Frame[];
  #waits = 0;
  #typed: TypedPassword[] = [];
  readonly #navigations = new Map<string, FrameNavigation>();
  readonly #settleMs?: number;
  readonly #requests = new Map<string, PendingWork>();
  readonly #traces = new Map<string | undefined, PageTrace>();
  readonly #listeners = new Set<() => void>();
  readonly #observers = new Set<(call: ObservedCall) => void>();

  constructor({ settleMs, ...guarding }: GuardOptions & { settleMs?: number } = {}) {
    this.#settleMs = settleMs;
    this.guard = new TabGuard(() => this.documents.flatMap(({ link }) => link ?? []), guarding);
  }

  frames(): readonly Frame[] {
    if (this.#frames) return this.#frames;
    const limit = toolsPerFrame(this.documents.map(({ link }) => link?.tools.length ?? 0));
    return (this.#frames = this.documents.map((each) => toFrame(each, limit)));
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  onObservedCall(listener: (call: ObservedCall) => void): () => void {
    this.#observers.add(listener);
    return () => this.#observers.delete(listener);
  }

  watch(id: string, { quick }: { quick: boolean }): CallWatch {
    const trace = new PageTrace(this, quick, () => {
      this.#traces.delete(id);
      this.guard.ended(trace);
    });
    this.#traces.set(id, trace);
    return trace;
  }

  async scripts(): Promise<string[]> {
    return (await this.#askAll({ type: 'scripts' })).flatMap(({ scripts = [] }) => scripts);
  }

  async html(url: string): Promise<string | undefined> {
    return (await this.#askAll({ type: 'html', url })).find(({ html }) => html)?.html;
  }

  async stored(): Promise<StoredValue[]> {
    return (await this.#askAll({ type: 'stored' }, STORED_MS)).flatMap(({ stored = [] }) => stored);
  }

  async texts(): Promise<string[]> {
    return (await this.#askAll({ type: 'texts' })).flatMap(({ texts = [] }) => texts);
  }

  takeTyped(): TypedPassword[] {
    return this.#typed.splice(0);
  }

  async highlightChanges(call: string): Promise<boolean> {
    return (await this.#askAll({ type: 'highlight', call })).some(({ highlighted }) => highlighted);
  }

  async call(tool: Tool, args: Json, options: HostCallOptions): Promise<Execution> {
    const { id = crypto.randomUUID(), guarding, readRequests = [], signal } = options;
    const trace = this.#traces.get(id);
    const findOwner = (): PageDocument | undefined =>
      this.documents.find(({ link }) => link?.has(tool));
    const url = options.staysOnRoute ? findOwner()?.url : undefined;
    let orders: Orders | undefined;
    if (guarding) {
      try {
        const call = { id, toolId: tool.id, trace: trace!, ask: guarding.ask };
        orders = await this.guard.admit(call, guarding, readRequests);
      } catch (error) {
        const note = `The tool was not called, because its writes cannot be held. ${messageOf(error)}`;
        return { kind: 'gone', unsent: true, note };
      }
    } else {
      // Without a guard to lift, the call leaves in this same task.
      const lifting = this.guard.admitUnguarded(signal);
      if (lifting) await lifting;
    }
    const owner = signal.aborted ? undefined : findOwner();
    if (!owner?.link)
      return {
        kind: 'gone',
        unsent: true,
        note: 'The tool is no longer there, and was not called.',
      };
    this.requestsOf(owner.documentId).forgetRepeats();
    trace?.countNavigations(() => this.navigationOf(owner.frameId).starts);
    return owner.link.call(tool, args, {
      ...options,
      id,
      orders,
      url,
      trace,
      onSubmitted: (target) => watchSubmission(this, owner, target),
    });
  }

  async settled(signal?: AbortSignal): Promise<boolean> {
    this.#waits++;
    const unsettled = await settle(this, this.#settleMs, signal);
    const changed = this.documents.filter(
      (each) => unsettled && String(each.busy) !== String(unsettled.get(each)),
    );
    for (const each of changed) each.busy = unsettled?.get(each);
    if (changed.length > 0) this.#changed();
    this.#waits--;
    return unsettled?.size === 0 && !this.documents.some((each) => statusOf(each) === 'connecting');
  }

  requestsOf(documentId: string): PendingWork {
    if (!this.#requests.has(documentId)) {
      const requests = new PendingWork(CLOCK);
      requests.onLateEnd = () => this.#checkAgain();
      this.#requests.set(documentId, requests);
    }
    return this.#requests.get(documentId)!;
  }

  /** A document has made a request that is not a stream. Gives the function that ends it. */
  beginRequest(documentId: string, request: PageRequest): () => void {
    return this.requestsOf(documentId).beginRequest(request).end;
  }

  /** Every document that the tab shows now, the top one first. None: the tab has closed. */
  setDocuments(infos: readonly DocumentInfo[]): void {
    const before = new Map(this.documents.map((each) => [each.frameId, each]));
    const same = (info: DocumentInfo, index: number): boolean => {
      const keys = ['documentId', 'url', 'barrier', 'httpStatus'] as const;
      return keys.every((key) => info[key] === this.documents[index]![key]);
    };
    if (infos.length === before.size && infos.every(same)) return;

    if (infos.length === 0) this.guard.closed();
    else if (infos[0]!.documentId !== this.documents[0]?.documentId) this.guard.loaded();
    this.documents = infos.map((info) => {
      const known = before.get(info.frameId);
      if (known?.documentId !== info.documentId || info.barrier)
        return { ...info, name: known?.name };
      before.delete(info.frameId);
      return Object.assign(known, info, { barrier: undefined });
    });
    for (const { frameId, documentId, link } of before.values()) {
      link?.close(infos.find((info) => info.documentId === documentId)?.barrier === 'untrusted');
      this.#requests.delete(documentId);
      if (!infos.some((info) => info.frameId === frameId)) this.#navigations.delete(frameId);
    }
    this.#changed();
  }

  /** Starts to listen to a document's probe. Gives the function that takes its chunks. */
  connect(documentId: string, send: (chunk: string) => void): (chunk: unknown) => void {
    const owner = this.documents.find((each) => each.documentId === documentId);
    if (!owner || owner.barrier) return () => {};
    owner.link?.close();
    owner.link = new ProbeLink({
      frameId: owner.frameId,
      origin: owner.origin,
      frameUrl: owner.parentId === undefined ? undefined : owner.url,
      send,
      onChange: () => {
        owner.name = owner.link?.state?.name;
        this.#changed();
        this.#checkAgain();
      },
      onObserved: (call) => this.#observers.forEach((observer) => observer(call)),
      onTyped: (typed) => (this.#typed = [...this.#typed, ...typed].slice(-MOST_TYPED)),
      onGuard: (message, link) => this.guard.receive(message, link),
    });
    this.guard.connected(owner.link);
    return owner.link.receive;
  }

  disconnect(documentId: string): void {
    const owner = this.documents.find((each) => each.documentId === documentId);
    if (!owner?.link) return;
    owner.link.close();
    owner.link = undefined;
    this.#changed();
  }

  navigationOf(frameId: string): FrameNavigation {
    return this.#navigations.get(frameId) ?? AT_REST;
  }

  setNavigation(frameId: string, event: NavigationEvent): void {
    const from = this.documents.find((each) => each.frameId === frameId);
    const navigation = afterEvent(this.navigationOf(frameId), event);
    this.#navigations.set(frameId, navigation);
    if (from) from.navigation = navigation;
    if (event === 'started' && from === this.documents[0]) this.guard.makeWay();
    this.#notify();
  }

  /** For a browser that reports all of them alike: how a frame's aborted navigation ended. */
  async howAborted(frameId: string): Promise<'abandoned' | 'interrupted'> {
    const from = this.documents.find((each) => each.frameId === frameId);
    if (!from || statusOf(from) !== 'ready') return 'abandoned';
    const limit = AbortSignal.timeout(LIMITS.pendingMs);
    const answer = await from.link!.ask({ type: 'interrupted' }, limit);
    // A page that cannot answer is being left, or is asking its user whether to leave.
    return answer?.interrupted === false ? 'abandoned' : 'interrupted';
  }

  addOpened(tab: ProbedPage): void {
    this.opened.add(tab);
    tab.subscribe(() => {
      if (
        tab.documents.length === 0 &&
        ![...tab.#navigations.values()].some(({ isUnderWay }) => isUnderWay)
      )
        this.opened.delete(tab);
      else this.opened.add(tab);
      this.#notify();
    });
    this.#notify();
  }

  /** The answers of the documents that answer in time. */
  async #askAll(question: Question, limitMs: number = LIMITS.pendingMs): Promise<Answer[]> {
    const limit = AbortSignal.timeout(limitMs);
    const ready = this.documents.filter((each) => statusOf(each) === 'ready');
    const answers = await Promise.all(ready.map(({ link }) => link!.ask(question, limit)));
    return answers.filter((answer) => answer !== undefined);
  }

  /** A page that was reported as busy may have finished since. */
  #checkAgain(): void {
    if (this.#waits === 0 && this.documents.some(({ busy }) => busy)) void this.settled();
  }

  #changed(): void {
    this.#frames = undefined;
    this.#notify();
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
