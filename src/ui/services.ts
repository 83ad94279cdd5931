import type { StoreApi } from 'zustand';
import type { Markup } from '../core/runs/lint/markup.ts';
import type { MarkupReader } from '../core/runs/lint/read-markup.ts';
import type { Link } from '../core/runs/map/links.ts';
import type { Frame, PageHost } from '../core/tools/host.ts';
import type { PageForm, RecorderEvent, RecorderOrders } from '../core/tools/recording.ts';

/** Is shared by all panels, and is out of reach of pages. */
export interface KeyValueStorage {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown): Promise<void>;
  watch(key: string, listener: (value: unknown) => void): () => void;
}

/** A reader for a page that the user is looking at. */
export interface LiveMarkupReader extends MarkupReader {
  collect(frame: Frame): Promise<Markup>;
  forms(frame: Frame): Promise<PageForm[]>;
  links(frame: Frame): Promise<Link[]>;
  /** Resolves once the frame's document differs from the last `collect`. */
  changed(frame: Frame): Promise<void>;
  /** Highlights a collected element in the page. False if it has been removed or is not visible. */
  highlight(frame: Frame, key: number): Promise<boolean>;
}

export interface TriedDraft {
  name: string;
  code: string;
}

/** One object for the life of a browser tab, so that a run can stay with it. */
export interface Tab {
  id: number;
  host: PageHost & { readonly markup: LiveMarkupReader };
  reload(): Promise<void>;
  /** Resolves once the new page has settled, or the signal has aborted. */
  goto(url: string, signal: AbortSignal): Promise<void>;
  /** Resolves once the recorder runs, with the way to stop it. It also stops when the panel closes. */
  record(
    orders: RecorderOrders,
    onEvent: (event: RecorderEvent) => void,
  ): Promise<() => Promise<void>>;
  /** Runs a draft's code in the page, in the place of the draft before. A copy of the tab gets it too. */
  tryDraft(draft: TriedDraft): Promise<void>;
  /** The draft that the page has, until it loads again. */
  readonly draft?: TriedDraft;
  activate(): Promise<void>;
  close(): Promise<void>;
}

export type TabCopy = Pick<Tab, 'host' | 'goto' | 'record' | 'close'>;

export interface Tabs {
  /** The tab that the panel's window shows. */
  active: StoreApi<Tab | undefined>;
  /**
   * Calls the listener with each tab of the window that shows a trusted site, now and from now on,
   * in front or not. It may be called more than once for a tab.
   */
  watchTrusted?(listener: (tab: Tab) => void): void;
  /** Resolves once the page has loaded or failed to, or the signal has aborted. The tab closes with the panel. */
  open(url: string, options: { active: boolean; signal?: AbortSignal }): Promise<Tab>;
  /** As `open`, but gives a copy of a tab, in which tools can be rehearsed. */
  copy(tab: Tab, signal: AbortSignal): Promise<TabCopy>;
}

/** The allowlist, as match patterns such as `https://example.com:443/*`. */
export interface Sites {
  trusted: StoreApi<readonly string[]>;
  /** Call it straight from a click: the browser asks the user. False if they said no. */
  trust(pattern: string): Promise<boolean>;
  revoke(pattern: string): Promise<void>;
}

/** All that the UI needs from the browser around it. */
export interface Services {
  tabs: Tabs;
  sites: Sites;
  /** On disk, so it survives a restart of the browser. */
  storage: KeyValueStorage;
  /** Never written to disk. It outlasts a panel, until the browser quits. */
  memory: KeyValueStorage;
}
