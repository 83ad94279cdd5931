import { LIMITS } from '../../base/limits.ts';
import type { TracePart } from '../protocol/messages.ts';
import { listTools, type CallWatch, type Frame, type ToolHost } from '../../tools/host.ts';
import { toolKey, type Tool } from '../../tools/tool.ts';
import type { PageChange, StorageWrite, Trace, TracedRequest } from '../../tools/trace.ts';

type Part<Kind> = Extract<TracePart, { kind: Kind }>;

/** The probe keeps to its own caps. This one is for a page that forges its messages. */
const MAX_PARTS = 8 * LIMITS.traceParts;
/** Time for a probe that waited until its limit to say so. */
const ANSWER_MS = 1000;

const NOTES = {
  full: `The trace is incomplete: it keeps only the first ${LIMITS.traceParts} entries of each kind.`,
  late: 'The page started before Toolscope did, so the trace may miss things until it is reloaded.',
  timers: 'The call left a timer running. What that does later is not in the trace.',
  missed:
    'The tool looked for something that the made-up answer did not have, so a real call may end otherwise.',
  silent: 'The page stopped answering, so the trace may be incomplete.',
  navigation: 'The page navigated during the call, but something else may have caused that.',
  tools: 'The tools changed during the call, but something else may have changed them.',
};

/** The trace of one call in a page: what its probe sends, and what the browser shows of the tab. */
export class PageTrace implements CallWatch {
  readonly mode: 'quick' | 'full';

  readonly #host: ToolHost;
  readonly #before: readonly Frame[];
  readonly #onClose: () => void;
  readonly #parts: TracePart[] = [];
  readonly #requests = new Map<number, Part<'request'>>();
  #page?: PageChange;
  #frameId?: string;
  #stop?: (tellProbe: boolean) => void;
  #done?: Part<'done'> | 'gone' | 'silent';
  #onDone = (): void => {};
  #navigationCount = (): number => 0;
  /** How the tab had changed when the trace was closed. */
  #closed?: Trace;
  #onLate?: (trace: Trace) => void;
  #held = 0;

  constructor(host: ToolHost, quick: boolean, onClose: () => void) {
    this.mode = quick ? 'quick' : 'full';
    this.#host = host;
    this.#before = host.frames();
    this.#onClose = onClose;
  }

  /** From now on, counts the navigations that set out in the tool's frame. */
  countNavigations(total: () => number): void {
    const before = total();
    this.#navigationCount = () => total() - before;
  }

  /** The call has been sent to this frame's probe. */
  started(frameId: string, stop: (tellProbe: boolean) => void): void {
    this.#frameId = frameId;
    this.#stop = stop;
  }

  add(part: TracePart): void {
    if (part.kind === 'done') return this.#finish(part);
    if (part.kind === 'page') return void (this.#page = part.page);
    const isUpdate = part.kind === 'request' && this.#requests.has(part.index);
    if (!isUpdate && this.#parts.length + this.#requests.size >= MAX_PARTS) return;
    if (part.kind === 'request') this.#requests.set(part.index, part);
    else this.#parts.push(part);
  }

  get isOpen(): boolean {
    return !this.#closed;
  }

  /** The call left a timer running, which may yet write. */
  get hasTimers(): boolean {
    return typeof this.#done === 'object' && this.#done.hasTimers;
  }

  /** Adds what the guard has held, even after `close`. Gives the function that replaces the request. */
  addHeld(held: TracedRequest | StorageWrite): (request: TracedRequest) => void {
    // These have a cap of their own, so that a flood of reads cannot hide one.
    const index = -++this.#held;
    if (this.#held === LIMITS.traceParts + 1) this.#parts.push({ kind: 'full' });
    const show = (part: TracedRequest | StorageWrite): void => {
      if (-index > LIMITS.traceParts) return;
      if ('area' in part) this.#parts.push({ kind: 'storage', write: part });
      else this.#requests.set(index, { kind: 'request', index, request: part });
      if (this.#closed) this.#onLate?.(this.#whole());
    };
    show(held);
    return show;
  }

  onLate(listener: (trace: Trace) => void): void {
    this.#onLate = listener;
  }

  /** The document has gone. What it sent before that is kept. */
  documentGone(): void {
    this.#finish('gone');
  }

  async ownWorkEnded(signal: AbortSignal): Promise<void> {
    if (this.#stop && !this.#done && !signal.aborted) {
      const timer = setTimeout(() => this.#finish('silent'), LIMITS.pendingMs + ANSWER_MS);
      await new Promise<void>((resolve) => {
        this.#onDone = resolve;
        signal.addEventListener('abort', this.#onDone);
      });
      signal.removeEventListener('abort', this.#onDone);
      clearTimeout(timer);
    }
    // Even a quick caller must not be left with a page that is halfway through a navigation.
    const navigates = this.#done === 'gone' || this.#causeOf(undefined) === 'own';
    if (navigates && this.mode === 'quick' && !signal.aborted) await this.#host.settled(signal);
  }

  trace(): Trace {
    const frame = this.#host.frames().find(({ id }) => id === this.#frameId);
    const hasLeft = !this.#before.some(({ documentId }) => documentId === frame?.documentId);
    // A form's answer is the document that it leads to, unless a second navigation came since.
    const status = hasLeft && this.#navigationCount() <= 1 ? frame?.httpStatus : undefined;
    const requests = [...this.#requests.values()].map(({ request, leavesPage }) =>
      leavesPage && status ? { ...request, status } : request,
    );
    const notes = [
      this.#of('full').length > 0 && NOTES.full,
      this.#before.find(({ id }) => id === this.#frameId)?.late && NOTES.late,
      this.hasTimers && (this.#closed && this.#held > 0 ? false : NOTES.timers),
      this.#of('missed').length > 0 && NOTES.missed,
      this.#done === 'silent' && NOTES.silent,
    ];
    return withoutEmptyParts({
      requests,
      errors: this.#of('error').map(({ error }) => error),
      dialogs: this.#of('dialog').map(({ dialog }) => dialog),
      storage: this.#of('storage').map(({ write }) => write),
      refusals: this.#of('refusal').map(({ refusal }) => refusal),
      page: this.#pageChange(),
      notes: notes.filter((note) => typeof note === 'string'),
    });
  }

  close(): Trace {
    // A quick trace ends by itself, which saves a message for each call.
    this.#stop?.(this.mode === 'full' || !this.#done);
    this.#closed = this.#changes();
    this.#onClose();
    return this.#whole();
  }

  /** That nothing changed is known only at the end, and only of a tab with one unchanged document. */
  #pageChange(): PageChange | undefined {
    const page = this.#page;
    if (!page || page.added.length + page.removed.length > 0) return page;
    const [top, ...others] = this.#host.frames();
    const isSame = top?.documentId === this.#before[0]?.documentId && !this.#closed?.navigatedTo;
    return this.#closed && isSame && others.length === 0 && !this.hasTimers ? page : undefined;
  }

  #whole(): Trace {
    const { notes = [], ...seen } = this.trace();
    const { notes: more = [], ...changes } = this.#closed!;
    return withoutEmptyParts({ ...seen, ...changes, notes: [...new Set([...notes, ...more])] });
  }

  /** How the tab differs from before the call, but for what others are known to have changed. */
  #changes(): Trace {
    const frames = this.#host.frames();
    if (frames === this.#before) return {};
    const moved = frames.find(({ id, isTop, url, documentId }) => {
      const was = (isTop || id === this.#frameId) && this.#before.find((each) => each.id === id);
      return was && (was.url !== url || was.documentId !== documentId);
    });
    const navigation = moved && this.#causeOf(undefined);
    const causeOf = (name: string): string => {
      const cause = this.#causeOf(name);
      return cause === 'unknown' ? (navigation ?? cause) : cause;
    };
    const [before, after] = [listTools(this.#before), listTools(frames)];
    const lists = [namesOnlyIn(after, before), namesOnlyIn(before, after)];
    const [added, removed] = lists.map((names) =>
      names.filter((name) => causeOf(name) !== 'other').slice(0, LIMITS.traceParts + 1),
    ) as [string[], string[]];
    const isFull = Math.max(added.length, removed.length) > LIMITS.traceParts;
    for (const names of [added, removed]) names.splice(LIMITS.traceParts);
    const names = [...added, ...removed];
    const notes = [
      isFull && NOTES.full,
      navigation === 'unknown' && NOTES.navigation,
      !moved && !isFull && names.some((name) => causeOf(name) === 'unknown') && NOTES.tools,
    ];
    return {
      tools: names.length > 0 ? { added, removed } : undefined,
      navigatedTo: navigation === 'other' ? undefined : moved?.url,
      notes: notes.filter((note) => typeof note === 'string'),
    };
  }

  /** Who changed a tool or, with no name, the page's address. */
  #causeOf(tool: string | undefined): 'own' | 'other' | 'unknown' {
    const changes = this.#parts.filter(
      (part): part is Part<'change'> => part.kind === 'change' && part.tool === tool,
    );
    if (changes.length === 0) return 'unknown';
    return changes.some(({ isOwn }) => isOwn) ? 'own' : 'other';
  }

  #of<Kind extends TracePart['kind']>(kind: Kind): Part<Kind>[] {
    return this.#parts.filter((part): part is Part<Kind> => part.kind === kind);
  }

  #finish(done: Part<'done'> | 'gone' | 'silent'): void {
    this.#done = done;
    this.#onDone();
  }
}

function namesOnlyIn(tools: Tool[], others: Tool[]): string[] {
  const keys = new Set(others.map(toolKey));
  return [...new Set(tools.filter((tool) => !keys.has(toolKey(tool))).map(({ name }) => name))];
}

function withoutEmptyParts(trace: Trace): Trace {
  const isEmpty = (part: unknown): boolean => !part || (Array.isArray(part) && part.length === 0);
  return Object.fromEntries(Object.entries(trace).filter(([, part]) => !isEmpty(part)));
}

/** The page navigated during the call, and nothing shows who made it. */
export function isUnsureOfNavigation(trace: Trace | undefined): boolean {
  return trace?.notes?.includes(NOTES.navigation) === true;
}

/** The call's result may depend on what a made-up answer lacked. */
export function lackedContent(trace: Trace | undefined): boolean {
  return trace?.notes?.includes(NOTES.missed) === true;
}
