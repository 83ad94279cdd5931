import { LIMITS } from '../core/base/limits.ts';
import type { WireTool } from '../core/calls/protocol/messages.ts';
import type { ApiState, Execution } from '../core/tools/host.ts';
import type { Refusal } from '../core/tools/tool.ts';
import { Activity } from './activity/activity.ts';
import type { Owner } from './trace/traced-call.ts';
import { Tracer } from './trace/tracer.ts';

/** One call of ours, as a source sees it. */
export interface PageCall {
  /** JSON text. */
  args: string;
  signal: AbortSignal;
  /** The first end counts. */
  end(execution: Execution): void;
  /** Runs the tool's own code, so that what it does is known to be this call's. */
  during: (work: () => unknown) => unknown;
  /** For a form: filled and waiting for its user; submitted to a `target`; navigating there. */
  waiting(): void;
  submitted(event: SubmitEvent, target: string): void;
  navigated(): void;
}

/** One registration of a tool, by any source. */
export interface Entry {
  name: string;
  /** Asked only while a host listens. */
  describe(): Omit<WireTool, 'id'>;
  run(call: PageCall): void;
}

export interface OtherCall {
  entry: Entry;
  args: string;
  execution: Execution;
  durationMs: number;
}

/** All that the sources know of this document. They write; the reporter reads. */
export class Catalog {
  api: ApiState = 'off';
  readonly entries = new Map<string, Entry>();
  readonly refusals = new Map<string, Refusal>();
  readonly notices = new Map<string, string>();
  /** The page's first uncaught errors. */
  readonly errors = new Set<string>();
  /** The page looked for `navigator.modelContext` in vain, and not as a fallback. */
  soughtOldApi = false;
  readonly activity: Activity = new Activity();
  readonly tracer: Tracer = new Tracer();

  /** Gets the id of the entry that came or went, if that is what changed. */
  onChange: (id?: string) => void = () => {};
  /** Set while a host listens. */
  onOtherCall?: (call: OtherCall) => void;

  readonly #ids = new WeakMap<Entry, string>();
  #registrations = 0;

  has(entry: Entry): boolean {
    return this.entries.has(this.#ids.get(entry) ?? '');
  }

  // Tracing a change sends a report, so it comes first, while the reporter and the entries agree.
  add(entry: Entry): void {
    this.tracer.changed(entry.name);
    const id = String(++this.#registrations);
    this.#ids.set(entry, id);
    this.entries.set(id, entry);
    this.activity.toolArrived(entry.name);
    this.onChange(id);
  }

  remove(entry: Entry): void {
    const id = this.#ids.get(entry);
    if (id === undefined || !this.entries.has(id)) return;
    this.tracer.changed(entry.name);
    this.entries.delete(id);
    this.onChange(id);
  }

  refuse(refusal: Refusal, owner: Owner): void {
    const { name, reason } = refusal;
    this.tracer.report(
      (call) =>
        call.add({ kind: 'refusal', refusal: { name, reason } }, 'refusal', `refusal ${name}`),
      owner,
    );
    this.refusals.set(refusal.name, refusal);
    if (this.refusals.size > LIMITS.refusalsPerFrame) {
      this.refusals.delete(this.refusals.keys().next().value!);
      const text = `Past the limit of ${LIMITS.refusalsPerFrame} refused registrations: the earliest were left out.`;
      this.notices.set('refusals', text);
    }
    this.onChange();
  }

  setApi(api: ApiState): void {
    this.api = api;
    this.onChange();
  }

  setNotice(topic: string, text: string | undefined): void {
    if (this.notices.get(topic) === text) return;
    if (text === undefined) this.notices.delete(topic);
    else this.notices.set(topic, text);
    this.onChange();
  }
}

/** A way in which pages offer tools. Where it has events, it keeps the catalog up to date by itself. */
export interface ToolSourceReader {
  /** Catches up with changes that fire no event. With `thorough`, it relies on no event at all. */
  look(thorough: boolean): Promise<void>;
}
