import type { StoreApi } from 'zustand';
import { untilClosed } from '../../src/core/calls/host/close-tab.ts';
import type { DocumentInfo } from '../../src/core/calls/host/page-document.ts';
import { ProbedPage } from '../../src/core/calls/host/probed-page.ts';
import type { TabGuard } from '../../src/core/calls/host/tab-guard.ts';
import { LIMITS } from '../../src/core/base/limits.ts';
import { abortAfter, until } from '../../src/core/tools/until.ts';
import type { RecorderEvent, RecorderOrders } from '../../src/core/tools/recording.ts';
import type { Tab, TriedDraft } from '../../src/ui/services.ts';
import { documentsOf } from '../documents.ts';
import { closeWithPanel } from './claim.ts';
import { DocumentPort } from './document-port.ts';
import { markupReader } from './markup.ts';
import { RuleGuard } from './network-guard.ts';

/** No event reports the removal of a frame that has no relay, so those frames are polled. */
const UNTRUSTED_FRAME_CHECK_MS = 1000;

interface NavigationEvent {
  frameId: number;
  documentId?: string;
}

/** Forwards a tab's frame and navigation events to its host, and keeps a port to each trusted frame. */
export class BrowserTab implements Tab {
  readonly id: number;
  readonly host: ProbedPage & Tab['host'];

  /** It was opened for rehearsals, and is thrown away. */
  isCopy = false;

  readonly #trusted: StoreApi<readonly string[]>;
  readonly #ports = new Map<string, DocumentPort>();
  /** Documents that have just committed. Their relay announces itself when it starts. */
  readonly #starting = new Set<string>();
  /** Error pages that stand in for an HTTP error without a body, by frame. */
  readonly #httpErrors = new Set<string>();
  /** Navigations that have ended, by frame, until the host is told or the next one starts. */
  readonly #ended = new Map<string, { hasDocument: boolean }>();
  #draft?: TriedDraft & { documentId: string };
  #reading?: Promise<void>;
  #stale = false;
  #forgotten = false;
  #onForget?: () => void;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(id: number, trusted: StoreApi<readonly string[]>) {
    this.id = id;
    const page = new ProbedPage({
      attended: true,
      keepsStorage: true,
      network: (guard) =>
        new RuleGuard(id, guard, this.#origins, () => this.#whyNoRehearsal(guard)),
    });
    this.host = Object.assign(page, { markup: markupReader(id) });
    this.#trusted = trusted;
    void this.refresh();
  }

  readonly #origins = (): string[] =>
    this.host.documents.flatMap(({ barrier, origin }) => (barrier ? [] : origin));

  async record(
    orders: RecorderOrders,
    onEvent: (event: RecorderEvent) => void,
  ): Promise<() => Promise<void>> {
    // A copy is guarded by its rehearsal.
    const network =
      orders.holds && !this.isCopy
        ? new RuleGuard(
            this.id,
            { heldInNetwork: () => false },
            this.#origins,
            async () => undefined,
          )
        : undefined;
    return (await import('./recorder.ts')).recordTab(this.id, this.host, orders, onEvent, network);
  }

  async tryDraft({ name, code }: TriedDraft): Promise<void> {
    const top = this.host.frames()[0]!;
    // It is set first, so that the tool is never shown without its mark.
    this.#draft = { name, code, documentId: top.documentId };
    try {
      await (await import('./recorder.ts')).runDraft(this.id, top, code);
    } catch (error) {
      this.#draft = undefined;
      throw error;
    }
    await this.host.settled();
  }

  get draft(): TriedDraft | undefined {
    return this.#draft?.documentId === this.host.frames()[0]?.documentId ? this.#draft : undefined;
  }

  reload(): Promise<void> {
    return chrome.tabs.reload(this.id);
  }

  async goto(url: string, stop: AbortSignal): Promise<void> {
    const [left] = this.host.frames();
    const hasArrived = ([top] = this.host.frames()): boolean =>
      top?.url !== left?.url || top?.documentId !== left?.documentId;
    await chrome.tabs.update(this.id, { url });
    await until(this.host, hasArrived, abortAfter(LIMITS.loadMs, stop));
    await this.host.settled(stop);
  }

  async activate(): Promise<void> {
    await chrome.tabs.update(this.id, { active: true });
  }

  async close(): Promise<void> {
    const remove = (): Promise<void> => chrome.tabs.remove(this.id);
    if (!this.#forgotten) await untilClosed(remove(), remove);
  }

  /** For a tab just opened: waits for its first real document, and for that to settle. */
  async loaded(stop = new AbortController().signal): Promise<void> {
    const hasDocument = (): boolean => /^(?!about:blank)./.test(this.host.frames()[0]?.url ?? '');
    const limit = abortAfter(LIMITS.loadMs, stop);
    await until(this.host, () => this.#forgotten || hasDocument(), limit);
    await this.host.settled(stop);
  }

  async departed({ frameId }: NavigationEvent): Promise<void> {
    const previous = this.#ended.get(String(frameId));
    this.#ended.delete(String(frameId));
    // A page that redirects by script may set out before the host has been shown that page.
    if (previous?.hasDocument) await this.#reading;
    this.host.setNavigation(String(frameId), 'started');
  }

  async committed({ frameId, documentId = '' }: NavigationEvent): Promise<void> {
    this.#httpErrors.delete(String(frameId));
    if (!this.#ports.has(documentId)) this.#starting.add(documentId);
    // A prerendered document, or one restored from the cache, started earlier and will not announce
    // itself.
    setTimeout(() => this.#starting.has(documentId) && this.started(documentId), 100);
    await this.#end(String(frameId), { hasDocument: true });
  }

  async failed({ frameId, error }: NavigationEvent & { error: string }): Promise<void> {
    if (error === 'net::ERR_ABORTED') return this.#end(String(frameId), { hasDocument: false });
    const isHttpError = error === 'net::ERR_HTTP_RESPONSE_CODE_FAILURE';
    this.#httpErrors[isHttpError ? 'add' : 'delete'](String(frameId));
    // Any other error shows an error page, which is a new document.
    await this.#end(String(frameId), { hasDocument: true });
  }

  started(documentId: string): void {
    this.#starting.delete(documentId);
    const port = this.#ports.get(documentId);
    if (port?.broken) this.#ports.delete(documentId);
    if (!port || port.broken) void this.refresh();
  }

  /** Resolves once the host shows the frames as they were at some time after this call. */
  refresh(): Promise<void> {
    this.#stale = true;
    return (this.#reading ??= (async () => {
      while (this.#stale) {
        this.#stale = false;
        const documents = await documentsOf(this.id, this.#trusted.getState());
        if (!this.#forgotten) this.#show(documents);
      }
      this.#reading = undefined;
    })());
  }

  forget(): void {
    this.#forgotten = true;
    this.#onForget?.();
    this.#show([]);
  }

  closeWithPanel(): void {
    this.#onForget = closeWithPanel(this.id);
  }

  async #whyNoRehearsal(guard: TabGuard): Promise<string | undefined> {
    if (!this.isCopy) return 'it needs a page of its own';
    const other = this.host.documents.find(({ barrier }) => barrier === 'untrusted');
    return other
      ? `its page has a frame of ${other.origin}, which is not trusted and so cannot be guarded`
      : guard.seal();
  }

  /** Tells the host how a navigation ended, unless there is newer word of that frame by then. */
  async #end(frameId: string, ended: { hasDocument: boolean }): Promise<void> {
    this.#ended.set(frameId, ended);
    await this.refresh();
    // Chrome reports an abort before the navigation that caused it, and gives no reason.
    const how = ended.hasDocument ? 'committed' : await this.host.howAborted(frameId);
    if (this.#ended.get(frameId) !== ended) return;
    this.#ended.delete(frameId);
    this.host.setNavigation(frameId, how);
  }

  #show(documents: DocumentInfo[]): void {
    const trusted = documents.filter(({ barrier }) => !barrier);
    for (const [documentId, port] of this.#ports) {
      if (trusted.some((each) => each.documentId === documentId)) continue;
      port.close();
      this.#ports.delete(documentId);
    }
    // A crashed tab has no frames, and neither has one that is yet to load.
    const shown = documents.length > 0 || this.#forgotten ? documents : [this.#crashed()];
    this.host.setDocuments(
      shown.map((each) => ({
        ...each,
        barrier: this.#ports.get(each.documentId)?.broken ? 'broken' : each.barrier,
        httpStatus: this.#httpErrors.has(each.frameId) ? 'error' : undefined,
      })),
    );
    for (const { documentId } of trusted) {
      if (this.#ports.has(documentId) || this.#starting.has(documentId)) continue;
      const onLost = (): void => void this.refresh();
      this.#ports.set(documentId, new DocumentPort(this, documentId, onLost));
    }

    clearTimeout(this.#timer);
    if (documents.some(({ barrier, parentId }) => barrier && parentId !== undefined)) {
      this.#timer = setTimeout(() => this.refresh(), UNTRUSTED_FRAME_CHECK_MS);
    }
  }

  #crashed(): DocumentInfo {
    const top = this.host.documents[0];
    const { url = 'about:blank', origin = '' } = top ?? {};
    return { frameId: '0', documentId: '', url, origin, barrier: origin ? 'broken' : 'restricted' };
  }
}
