import type { Catalog, Entry } from '../catalog.ts';
import { errorLine } from '../outcomes.ts';
import { canList, listOwnTools, type ModelContext, type ToolFields } from './context-api.ts';
import { findForms } from './forms.ts';
import { ListedTool } from './listed-tool.ts';

/** The tools of one `modelContext`, by name. */
export class ContextTools {
  readonly context: ModelContext;
  readonly source: 'imperative' | 'polyfill';
  readonly catalog: Catalog;

  /** Every context of the document, in the order found. A polyfill may wrap an earlier one. */
  readonly #all: readonly ContextTools[];
  readonly #entries = new Map<string, Entry>();
  /** `toolchange` events still to come for changes that are already known. */
  #explained = 0;
  /** Names removed while a reading is under way. */
  readonly #dropped = new Set<string>();
  #stale = true;
  #reading?: Promise<void>;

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
      // Listing 5,000 tools takes far longer than hearing of one.
      if (this.#explained > 0) this.#explained--;
      else void this.read({ changed: true });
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

  /** The browser fires one `toolchange` for each change; of a polyfill that is not known. */
  expectEvent(): void {
    if (this.source === 'imperative') this.#explained++;
  }

  /** Reads the API's list, if it may have changed. One reading at a time, however many events. */
  read({ changed }: { changed: boolean }): Promise<void> {
    if (changed) [this.#stale, this.#explained] = [true, 0];
    if (!this.#stale || !canList(this.context)) return this.#reading ?? Promise.resolve();
    this.#reading ??= this.#readOnce().then(() => {
      this.#reading = undefined;
      void this.read({ changed: false });
    });
    return this.#reading;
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
      const tools = await listOwnTools(this.context);
      this.#merge(tools, before);
      this.catalog.setNotice(this.source, undefined);
    } catch (error) {
      const blocked = error instanceof DOMException && /^(NotAllowed|Security)/.test(error.name);
      if (blocked && this.source === 'imperative') this.catalog.setApi('blocked');
      else this.catalog.setNotice(this.source, `Listing the tools failed. ${errorLine(error)}`);
    }
  }

  #merge(tools: ToolFields[], before: Map<string, Entry>): void {
    const { context, source } = this;
    const wantsText = source === 'polyfill' && tools.some((t) => typeof t.inputSchema === 'string');
    const listed = new Set<string>();
    let forms: ReturnType<typeof findForms> | undefined;

    for (const fields of tools) {
      const name = fields.name as string;
      const known = this.#entries.get(name);
      if (!known && this.#isElsewhere(name)) continue;
      listed.add(name);
      // What was registered or removed while the list was on its way is newer than the list.
      if (known ? !(known instanceof ListedTool) : this.#dropped.has(name)) continue;
      forms ??= findForms();
      const entry = new ListedTool({ context, source, wantsText }, fields, forms.get(name));
      if (!(known instanceof ListedTool && known.isSameAs(entry))) this.put(entry);
    }
    for (const [name, entry] of before) {
      if (!listed.has(name) && (entry instanceof ListedTool || source === 'polyfill'))
        this.drop(entry);
    }
  }
}
