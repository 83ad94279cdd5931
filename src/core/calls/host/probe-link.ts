import { tryParseJson } from '../../base/json/try-parse.ts';
import { nestsDeeperThan, type Json } from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';
import { readProbeMessage } from '../protocol/messages.ts';
import type {
  CallSettings,
  GuardMessage,
  HostMessage,
  ProbeMessage,
  Question,
  SettleTimes,
  ToolsMessage,
} from '../protocol/messages.ts';
import { fromChunks, PROTOCOL, toChunks } from '../protocol/wire.ts';
import type { Execution, HostCallOptions, ObservedCall, TypedPassword } from '../../tools/host.ts';
import type { Dialog } from '../../tools/trace.ts';
import type { Tool } from '../../tools/tool.ts';
import { mergeByName } from './merge-by-name.ts';
import type { PageTrace } from './page-trace.ts';
import { readTool, type ToolPlace } from './read-tool.ts';

export interface LinkOptions extends Pick<ToolPlace, 'frameId' | 'origin'> {
  /** The address of an iframe's document. Absent for the top frame. */
  frameUrl?: string;
  send: (chunk: string) => void;
  onChange: () => void;
  onObserved: (call: ObservedCall) => void;
  onTyped: (typed: TypedPassword[]) => void;
  onGuard: (message: GuardMessage, link: ProbeLink) => void;
}

export interface LinkCallOptions extends HostCallOptions, Pick<CallSettings, 'orders' | 'url'> {
  /** A form was submitted to this `target`. Gives the way to its result, should it navigate. */
  onSubmitted: (target: string) => () => Promise<Execution>;
  trace?: PageTrace;
}

export type Answer = Extract<ProbeMessage, { type: 'answer' }>;
type Reply = Extract<ProbeMessage, { id: string }> | { type: 'closed'; isRevoked: boolean };

/** The host's connection to one document's probe. Nothing here can touch another frame. */
export class ProbeLink {
  /** Sorted by name. */
  tools: readonly Tool[] = [];
  /** `undefined` until the probe has reported. */
  state?: Omit<ToolsMessage, 'added' | 'removed'>;
  outdated = false;
  readonly id: string = crypto.randomUUID();
  /** Resolves once the document has gone. */
  readonly closed: Promise<void>;

  readonly #options: LinkOptions;
  /** Makes the probe's ids unique among all documents. */
  readonly #prefix = `${this.id}:`;
  readonly #byId = new Map<string, Tool>();
  readonly #awaited = new Map<string, (reply: Reply) => void>();
  readonly #traces = new Map<string, PageTrace>();
  #closed = false;
  #onClosed = (): void => {};
  #startingOver = false;
  #requestsSeen = 0;

  constructor(options: LinkOptions) {
    this.#options = options;
    this.closed = new Promise((resolve) => (this.#onClosed = resolve));
    this.send({ type: 'listen' });
  }

  readonly receive: (chunk: unknown) => void = fromChunks((value) => {
    const message = readProbeMessage(value);
    if (message && !this.#closed) this.#handle(message);
  });

  has(tool: Tool): boolean {
    return this.#byId.has(tool.id);
  }

  call(tool: Tool, args: Json, options: LinkCallOptions): Promise<Execution> {
    return new Promise((resolve) => {
      const dialogs: Dialog[] = [];
      let follow: (() => Promise<Execution>) | undefined;
      let isWaiting = false;
      const end = (execution: Execution): void => {
        this.#awaited.delete(id);
        resolve(dialogs.length > 0 ? { ...execution, dialogs } : execution);
      };
      const id = this.#await((reply) => {
        if (reply.type === 'waiting') options.onWaiting?.((isWaiting = true));
        else if (reply.type === 'submitted') {
          options.onWaiting?.((isWaiting = false));
          follow = options.onSubmitted(reply.target);
        } else if (reply.type === 'navigated' && follow) {
          this.#awaited.delete(id);
          // Even after Cancel, the form stays busy until its navigation has ended.
          void follow()
            .then(end)
            .then(() => this.send({ type: 'cancel', id }));
        } else if (reply.type === 'trace' && reply.part.kind === 'dialog') {
          if (dialogs.length < LIMITS.traceParts) dialogs.push(reply.part.dialog);
        } else if (reply.type === 'ended') end(reply.execution);
        else if (reply.type === 'closed') end(lost(reply.isRevoked, isWaiting));
      }, options.id);
      options.signal.addEventListener('abort', () => {
        if (this.#awaited.delete(id)) this.send({ type: 'cancel', id });
      });
      const toolId = tool.id.slice(this.#prefix.length);
      const { trace, dismissDialogs, orders, readRequests, url } = options;
      if (trace) this.#follow(id, trace);
      const settings = { trace: trace?.mode, dismissDialogs, orders, readRequests, url };
      this.send({ type: 'call', id, toolId, args: JSON.stringify(args), ...settings });
    });
  }

  /**
   * Waits until the document is quiet, and gives what it is still doing. `requests` is the version
   * of the requests that the browser has reported, since a script that has just come may set timers.
   */
  settle(times: SettleTimes, requests: number, signal: AbortSignal): Promise<Answer | undefined> {
    const afterRequests = requests !== this.#requestsSeen;
    this.#requestsSeen = requests;
    return this.ask({ type: 'settle', ...times, afterRequests }, signal);
  }

  /** Gives `undefined` if the document goes, or the signal aborts, before the answer. */
  ask(question: Question, signal?: AbortSignal): Promise<Answer | undefined> {
    if (this.#closed || signal?.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const end = (reply?: Reply | Event): void => {
        this.#awaited.delete(id);
        signal?.removeEventListener('abort', end);
        resolve(reply?.type === 'answer' ? (reply as Answer) : undefined);
      };
      const id = this.#await(end);
      signal?.addEventListener('abort', end);
      this.send({ ...question, id });
    });
  }

  send(message: HostMessage): void {
    if (!this.#closed) for (const chunk of toChunks(message)) this.#options.send(chunk);
  }

  close(isRevoked = false): void {
    this.#closed = true;
    this.#onClosed();
    this.#byId.clear();
    for (const onReply of this.#awaited.values()) onReply({ type: 'closed', isRevoked });
    for (const trace of this.#traces.values()) trace.documentGone();
  }

  #follow(id: string, trace: PageTrace): void {
    this.#traces.set(id, trace);
    trace.started(this.#options.frameId, (tellProbe) => {
      this.#traces.delete(id);
      if (tellProbe) this.send({ type: 'end-trace', id });
    });
  }

  #await(onReply: (reply: Reply) => void, id: string = crypto.randomUUID()): string {
    this.#awaited.set(id, onReply);
    return id;
  }

  #handle(message: ProbeMessage): void {
    if (message.type === 'hello') {
      this.#startingOver = true;
      this.outdated = message.protocol !== PROTOCOL;
      if (this.outdated) this.#options.onChange();
    } else if (this.outdated) return;
    else if (message.type === 'tools') this.#update(message);
    else if (message.type === 'observed') this.#observe(message);
    else if (message.type === 'typed') {
      const calls = message.calls.length > 0 ? message.calls : [undefined];
      this.#options.onTyped(
        message.passwords.flatMap((password) => calls.map((callId) => ({ password, callId }))),
      );
    } else if (!('id' in message)) this.#options.onGuard(message, this);
    else {
      if (message.type === 'trace') this.#traces.get(message.id)?.add(message.part);
      this.#awaited.get(message.id)?.(message);
    }
  }

  #place(id: string): ToolPlace {
    const { frameId, frameUrl: url, origin } = this.#options;
    const frame = url === undefined ? undefined : { url, position: this.state?.position ?? '' };
    return { id: this.#prefix + id, frameId, frame, origin };
  }

  #update({ added, removed, ...state }: ToolsMessage): void {
    this.state = state;
    if (this.#startingOver) this.#byId.clear();
    for (const id of removed) this.#byId.delete(this.#prefix + id);
    const fresh: Tool[] = [];
    for (const wire of added) {
      const tool = this.#byId.size < LIMITS.toolsPerTab && readTool(wire, this.#place(wire.id));
      if (!tool) continue;
      this.#byId.set(tool.id, tool);
      fresh.push(tool);
    }
    if (this.#startingOver || added.length + removed.length > 0) {
      const isCurrent = (tool: Tool): boolean => this.#byId.get(tool.id) === tool;
      this.tools = mergeByName(this.tools.filter(isCurrent), fresh.filter(isCurrent));
    }
    this.#startingOver = false;
    this.#options.onChange();
    this.send({ type: 'ack' });
  }

  #observe(message: Extract<ProbeMessage, { type: 'observed' }>): void {
    const tool = readTool(message.tool, this.#place(message.tool.id));
    const parsed = tryParseJson(message.args);
    // Deeper values would overflow the stack of whatever stores or draws them.
    const args = parsed === undefined || nestsDeeperThan(parsed, 500) ? message.args : parsed;
    if (tool) this.#options.onObserved({ ...message, tool, args });
  }
}

/** The end of a call whose document can no longer be heard. */
function lost(isRevoked: boolean, isWaiting: boolean): Execution {
  const cause = isRevoked
    ? 'You revoked the trust in this site'
    : 'The page or frame navigated, closed or crashed';
  return isWaiting
    ? { kind: 'gone', unsubmitted: true, note: `${cause} before the form was submitted.` }
    : { kind: 'gone', note: `${cause} before the tool answered. It may still have acted.` };
}
