import { schemaHash } from '../../../../core/calls/schema-hash.ts';
import { shorten } from '../../../../core/evals/field.ts';
import { listTools } from '../../../../core/tools/host.ts';
import type { Tab, Tabs } from '../../../services.ts';
import type { SeenTool } from './history.ts';

const MOST_TOOLS = 200;
const DESCRIPTION_CHARS = 1000;

/**
 * The tabs of one run, one after another. They open in front, since a hidden page gets no frames
 * and slow timers, but never take the user away from a tab that they have switched to.
 */
export class FreshTabs {
  /** Each tool as it was first seen, so that two runs can be told apart. */
  readonly tools = new Map<string, SeenTool>();
  readonly #tabs: Tabs;
  readonly #home: Tab | undefined;
  #current?: { tab: Tab; stopWatching: () => void };

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
    this.#home = tabs.active.getState();
  }

  async next(url: string, signal?: AbortSignal): Promise<Tab> {
    const shown = this.#tabs.active.getState();
    const active = shown === this.#home || shown === this.#current?.tab;
    // Opened before the last one closes, or the browser would show some other tab between them.
    const tab = await this.#tabs.open(url, { active, signal });
    await this.#closeCurrent();
    this.#current = { tab, stopWatching: tab.host.subscribe(() => this.#noteTools(tab)) };
    this.#noteTools(tab);
    return tab;
  }

  async close(): Promise<void> {
    const isShown = this.#tabs.active.getState() === this.#current?.tab;
    if (isShown && this.#home && isOpen(this.#home)) await this.#home.activate();
    await this.#closeCurrent();
  }

  async #closeCurrent(): Promise<void> {
    const { tab, stopWatching } = this.#current ?? {};
    stopWatching?.();
    if (tab && isOpen(tab)) await tab.close();
  }

  #noteTools({ host }: Tab): void {
    for (const tool of listTools(host.frames())) {
      if (this.tools.size >= MOST_TOOLS) return;
      if (this.tools.has(tool.name)) continue;
      const description = shorten(tool.description, DESCRIPTION_CHARS);
      this.tools.set(tool.name, { name: tool.name, description, schemaHash: schemaHash(tool) });
    }
  }
}

function isOpen({ host }: Tab): boolean {
  return host.frames().length > 0;
}
