import { absence } from '../navigation.ts';
import { clearTimer, now, setTimer } from '../builtins.ts';
import type { Catalog, Entry, PageCall } from '../catalog.ts';
import { errorLine, failed, REMOVED } from '../outcomes.ts';
import { canCall, canList, executeThrough, listOwnTools } from './context-api.ts';
import type { ModelContext, ToolHandle } from './context-api.ts';
import { findForms, formOf } from './forms.ts';
import { ListedTool, type Execute } from './listed-tool.ts';

/** How long after its last known change a list is left unread. Reading 5,000 tools is slow. */
const REST_MS = 300;

const NO_WAY = failed(
  'Refused',
  'This modelContext has no way to call a tool. Reload the page, and try again.',
  { unsent: true },
);

const REGISTERING = { label: 'a registration had not been confirmed' };

/** The tools of one `modelContext`, by name. */
export class ContextTools {
  readonly context: ModelContext;
  readonly source: 'imperative' | 'polyfill';
  readonly catalog: Catalog;

  /** Every context of the document, in the order found. A polyfill may wrap an earlier one. */
  readonly #all: readonly ContextTools[];
  readonly #entries = new Map<string, Entry>();
  /** The API's own object for each tool, from the latest reading. */
  #handles = new Map<string, ToolHandle>();
  /** The API gives schemas as JSON text, so it is of the generation that takes input as text too. */
  #wantsText = false;
  /** Registrations that the API has not confirmed yet, and so may not list yet. */
  readonly #unconfirmed = new Map<string, PromiseLike<unknown>>();
  /** The latest call that is waiting for its handle. Later calls queue behind it. */
  #turn: Promise<unknown> = Promise.resolve();
  /** `toolchange` events still to come for changes that are already known. */
  #explained = 0;
  #explainedAt = -Infinity;
  /** Names removed while a reading is under way. */
  readonly #dropped = new Set<string>();
  #stale = true;
  #reading?: Promise<void>;
  #nextReading?: Promise<void>;

  constructor(
    catalog: Catalog,
    context: ModelContext,
    source: 'imperative' | 'polyfill',
    all: readonly ContextTools[],
  ) {
    this.#all = all;
    this.catalog = catalog;
    this.context = context;
    this.source = source;
    context.addEventListener?.('toolchange', () => {
      // The count only decides how soon the list is read. `look` reads it in any case.
      if (this.#explained === 0) return void this.read({ changed: true });
      this.#explained--;
      this.#stale = true;
    });
  }

  get(name: string): Entry | undefined {
    return this.#entries.get(name);
  }

  put(entry: Entry): void {
    const earlier = this.#entries.get(entry.name);
    if (earlier === entry) return;
    if (earlier) this.catalog.remove(earlier);
    for (const other of this.#all) {
      if (other.get(entry.name) instanceof ListedTool) other.drop(other.get(entry.name));
    }
    this.#entries.set(entry.name, entry);
    this.catalog.refusals.delete(entry.name);
    this.catalog.add(entry);
  }

  drop(entry: Entry | undefined): void {
    if (!entry || this.#entries.get(entry.name) !== entry) return;
    this.#entries.delete(entry.name);
    if (this.#reading) this.#dropped.add(entry.name);
    // "The earlier handler still runs" has stopped being true.
    const { refusals } = this.catalog;
    if (refusals.get(entry.name)?.duplicate) refusals.delete(entry.name);
    this.catalog.remove(entry);
  }

  clear(): void {
    for (const entry of this.#entries.values()) this.drop(entry);
  }

  /** The probe has seen a tool come or go, so the browser's `toolchange` for it holds no news. */
  expectEvent(): void {
    this.#stale = true;
    this.#explainedAt = now();
    if (this.source === 'imperative') this.#explained++;
  }

  /** A registration has been passed to the API, which confirms it when the promise settles. */
  registering(name: string, confirmed: PromiseLike<unknown>): () => void {
    const { activity } = this.catalog;
    const done = activity.isRefreshed(name) ? undefined : activity.work.begin(REGISTERING);
    this.#stale = true;
    this.#unconfirmed.set(name, confirmed);
    return () => {
      if (this.#unconfirmed.get(name) === confirmed) this.#unconfirmed.delete(name);
      this.#stale = true;
      done?.();
    };
  }

  /** Only the browser can be relied on to tell of its changes, so a polyfill is always read. */
  async look(thorough: boolean): Promise<void> {
    const changed = thorough || this.source === 'polyfill';
    if (changed || now() - this.#explainedAt > REST_MS) await this.read({ changed });
  }

  /** Resolves once a reading that began after the last change is done. One runs at a time. */
  read({ changed }: { changed: boolean }): Promise<void> {
    if (changed) [this.#stale, this.#explained] = [true, 0];
    if (!this.#stale || !canList(this.context)) return this.#reading ?? Promise.resolve();
    if (!this.#reading) {
      return (this.#reading = this.#readOnce().then(() => (this.#reading = undefined)));
    }
    return (this.#nextReading ??= this.#reading.then(() => {
      this.#nextReading = undefined;
      return this.read({ changed: false });
    }));
  }

  /**
   * Gets the API's own object for a tool, and then lets `send` call it. Calls are sent in the order
   * in which they came. One that was cancelled meanwhile, or whose tool has gone, is not sent.
   */
  whenCallable(entry: Entry, call: PageCall, send: (execute: Execute) => void): void {
    const { context } = this;
    this.#turn = this.#turn
      .then(() => this.#handleOf(entry.name))
      .then((handle) => {
        if (call.signal.aborted) return;
        if (!handle || !this.catalog.has(entry)) return call.end(REMOVED);
        if (!canCall(context)) return call.end(NO_WAY);
        send((signal) => executeThrough(context, handle, { ...call, signal }, this.#wantsText));
      })
      .catch((error: unknown) => call.end(failed('Refused', errorLine(error))));
  }

  async #handleOf(name: string): Promise<ToolHandle | undefined> {
    await this.#unconfirmed.get(name)?.then(undefined, () => {});
    await this.read({ changed: !this.#handles.has(name) });
    return this.#handles.get(name);
  }

  /** Of two that list one tool, that which saw it registered knows most; else the earlier one. */
  #isElsewhere(name: string): boolean {
    const position = this.#all.indexOf(this);
    return this.#all.some((other, index) => {
      const entry = other.get(name);
      return entry !== undefined && (index < position || !(entry instanceof ListedTool));
    });
  }

  async #readOnce(): Promise<void> {
    this.#stale = false;
    const before = new Map(this.#entries);
    this.#dropped.clear();
    try {
      const tools = await this.#list();
      this.#handles = new Map(tools.map((tool) => [tool.name, tool]));
      this.#merge(tools, before);
      this.catalog.setNotice(this.source, undefined);
    } catch (error) {
      const blocked = error instanceof DOMException && /^(NotAllowed|Security)/.test(error.name);
      if (blocked && this.source === 'imperative') this.catalog.setApi('blocked');
      else this.catalog.setNotice(this.source, `Listing the tools failed. ${errorLine(error)}`);
    }
  }

  /** A listing that is never answered would hold up every later call, so it is asked for again. */
  async #list(patienceMs = 2000): Promise<ToolHandle[]> {
    while (absence()) await absence();
    let timer: number | undefined;
    const late = new Promise<void>((resolve) => (timer = setTimer(resolve, patienceMs)));
    const tools = await Promise.race([listOwnTools(this.context), late]).finally(() =>
      clearTimer(timer),
    );
    return tools ?? this.#list(patienceMs * 2);
  }

  #merge(tools: ToolHandle[], before: Map<string, Entry>): void {
    const { source } = this;
    this.#wantsText = source === 'polyfill' && tools.some((t) => typeof t.inputSchema === 'string');
    const listed = new Set<string>();
    let forms: ReturnType<typeof findForms> | undefined;

    for (const fields of tools) {
      const { name } = fields;
      const known = this.#entries.get(name);
      if (!known && this.#isElsewhere(name)) continue;
      listed.add(name);
      // What was registered or removed while the list was on its way is newer than the list.
      if (known ? !(known instanceof ListedTool) : this.#dropped.has(name)) continue;
      forms ??= findForms();
      const form = formOf(forms.get(name), fields.description, (known as ListedTool)?.form);
      const entry = new ListedTool(this, fields, form);
      if (!(known instanceof ListedTool && known.isSameAs(entry))) this.put(entry);
    }
    for (const [name, entry] of before) {
      if (!listed.has(name) && (entry instanceof ListedTool || source === 'polyfill'))
        this.drop(entry);
    }
  }
}
