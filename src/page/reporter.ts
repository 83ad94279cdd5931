import { LIMITS } from '../core/base/limits.ts';
import type { ProbeMessage, WireTool } from '../core/calls/protocol/messages.ts';
import { CHUNK_SIZE, PROTOCOL } from '../core/calls/protocol/wire.ts';
import { clip } from '../core/base/text.ts';
import { microtask, nextTask } from './builtins.ts';
import type { Catalog, Entry } from './catalog.ts';
import { framePosition, httpStatus, startedLate } from './lifecycle.ts';
import { errorLine } from './outcomes.ts';

/** How many of the tools that could not be read are named. */
const UNREAD_NAMED = 5;

export interface Outlet {
  send(message: ProbeMessage): void;
  /** The number of tools, for the badge: all that leaves the page while no host listens. */
  count(tools: number): void;
}

/** Gives a function that has `work` scheduled, unless it is already. */
function coalesce(schedule: (work: () => void) => void, work: () => void): () => void {
  let scheduled = false;
  return () => {
    if (scheduled) return;
    scheduled = true;
    schedule(() => {
      scheduled = false;
      work();
    });
  };
}

/** Describing a tool can run the page's code. If that throws, this gives the reason instead. */
function describe(id: string, entry: Entry): WireTool | string {
  try {
    return { id, ...entry.describe() };
  } catch (error) {
    return clip(`The tool ${clip(entry.name, 200)} could not be read. ${errorLine(error)}`);
  }
}

/**
 * Tells a host what changed in the catalog. Changes gather while the host deals with the last
 * report, so the first leaves at once and a flood costs few messages.
 */
export class Reporter {
  readonly #catalog: Catalog;
  readonly #outlet: Outlet;
  readonly #sent = new Set<string>();
  readonly #unsent = new Set<string>();
  /** Why each of these tools could not be described. */
  readonly #unread = new Map<string, string>();
  #removed: string[] = [];
  #listening = false;
  #dirty = false;
  #unacknowledged = false;
  readonly #reportSoon = coalesce(microtask, () => this.#report());
  readonly #reportLater = coalesce(
    (work) => void nextTask().then(work),
    () => {
      this.#report();
      this.#outlet.count(this.#catalog.entries.size);
    },
  );

  constructor(catalog: Catalog, outlet: Outlet) {
    this.#catalog = catalog;
    this.#outlet = outlet;
    catalog.onChange = (id) => this.#note(id);
  }

  start(): void {
    this.stop();
    this.#listening = this.#dirty = true;
    for (const id of this.#catalog.entries.keys()) this.#unsent.add(id);
    this.#catalog.onOtherCall = ({ entry, ...call }) => {
      const tool = describe('', entry);
      if (typeof tool !== 'string') this.#outlet.send({ type: 'observed', tool, ...call });
    };
    this.#outlet.send({ type: 'hello', protocol: PROTOCOL });
    this.flush();
  }

  stop(): void {
    this.#listening = false;
    this.#catalog.onOtherCall = undefined;
    this.#sent.clear();
    this.#unsent.clear();
    this.#unread.clear();
    this.#removed = [];
  }

  acknowledged(): void {
    this.#unacknowledged = false;
    this.flush();
  }

  /** Reports now. Done before any answer, so that the host never acts on an older list. */
  flush(): void {
    while (this.#listening && this.#dirty) {
      const { api, refusals, notices, errors, soughtOldApi } = this.#catalog;
      const added = this.#takeUnsent();
      const full = this.#sent.size >= LIMITS.toolsPerTab;
      const removed = this.#removed;
      this.#removed = [];
      this.#dirty = !full && this.#unsent.size > 0;
      this.#unacknowledged = true;
      this.#outlet.send({
        type: 'tools',
        added,
        removed,
        omitted: full ? this.#unsent.size : 0,
        refusals: [...refusals.values()],
        notices: [...notices.values(), ...[...this.#unread.values()].slice(0, UNREAD_NAMED)],
        api,
        late: startedLate,
        loading: document.readyState !== 'complete',
        httpStatus: httpStatus(),
        soughtOldApi,
        errors: [...errors],
        name: clip(String(window.name)),
        position: framePosition(),
      });
    }
  }

  #takeUnsent(): WireTool[] {
    const added: WireTool[] = [];
    let size = 0;
    for (const id of this.#unsent) {
      if (this.#sent.size >= LIMITS.toolsPerTab || size > CHUNK_SIZE) break;
      this.#unsent.delete(id);
      const tool = describe(id, this.#catalog.entries.get(id)!);
      if (typeof tool === 'string') {
        this.#unread.set(id, tool);
        continue;
      }
      this.#sent.add(id);
      size += tool.descriptor.length;
      added.push(tool);
    }
    return added;
  }

  #note(id: string | undefined): void {
    this.#dirty = true;
    if (id !== undefined && this.#listening) {
      if (this.#catalog.entries.has(id)) this.#unsent.add(id);
      else if (this.#sent.delete(id)) this.#removed.push(id);
      else if (!this.#unsent.delete(id)) this.#unread.delete(id);
    }
    // The next task comes only after the browser has confirmed each registration. A removal can
    // wait for it, in case the tool returns.
    if (this.#unsent.size > 0) this.#reportSoon();
    this.#reportLater();
  }

  #report(): void {
    if (!this.#unacknowledged) this.flush();
  }
}
