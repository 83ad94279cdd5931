import type { Tab, Tabs } from '../../../services.ts';
import { SeenTools } from './seen-tools.ts';

/**
 * Opens a run's tabs one after another. They open in the foreground, because a hidden page gets no
 * animation frames and slow timers, unless the user has switched to another tab.
 */
export class FreshTabs {
  #tools = new SeenTools();
  readonly #tabs: Tabs;
  readonly #home: Tab | undefined;
  #current?: { tab: Tab; stopWatching: () => void };

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
    this.#home = tabs.active.getState();
  }

  /** Starts a new record of the tools that the tabs show. */
  watchAnew(): SeenTools {
    this.#current?.stopWatching();
    return (this.#tools = new SeenTools());
  }

  async next(url: string, signal?: AbortSignal): Promise<Tab> {
    const shown = this.#tabs.active.getState();
    const active = shown === this.#home || shown === this.#current?.tab;
    // Opened before the last one closes, or the browser would show some other tab between them.
    const tab = await this.#tabs.open(url, { active, signal });
    await this.#closeCurrent();
    const { host } = tab;
    this.#current = {
      tab,
      stopWatching: host.subscribe(() => this.#tools.note(host.frames(), false)),
    };
    await host.settled(signal);
    this.#tools.note(host.frames(), !signal?.aborted);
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
}

function isOpen({ host }: Tab): boolean {
  return host.frames().length > 0;
}
