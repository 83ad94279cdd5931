import { createStore, type StoreApi } from 'zustand';
import type { PipelineOptions } from '../core/calls/pipeline.ts';
import { messageOf } from '../core/base/errors.ts';
import { effectLabel, effectOf, type Effect, type EffectLabel } from '../core/tools/effect.ts';
import type { AskAboutWrite } from '../core/tools/guarding.ts';
import type { ToolChoice } from '../core/tools/same-tool.ts';
import { toolKey, type Tool } from '../core/tools/tool.ts';
import type { TracedRequest } from '../core/tools/trace.ts';
import type { ObserverOptions } from '../core/calls/trace/observers.ts';
import type { Services, Tab } from './services.ts';
import { SETTINGS, type Settings } from './settings.ts';
import { createStored, type SettingsFormat, type Stored } from './stored.ts';
import { tabState, type TabState } from './tab-state.ts';

export type ViewName = 'tools' | 'prompt' | 'log' | 'audit' | 'check' | 'evals' | 'settings';

export interface Place {
  view: ViewName;
}

/** The pipeline options through which features, such as the log, watch calls. */
export interface CallHooks extends Omit<
  PipelineOptions,
  'host' | 'validate' | 'timeoutMs' | 'effectOf' | 'observers'
> {
  observing: ObserverOptions;
}

/** A check, an eval or a model that is making calls. */
export interface Run {
  view: ViewName;
  /** Set where the view shows the run only while this tab is in front. */
  tab?: Tab;
  label: string;
  stop: () => void;
}

/** A write that waits for the user. Its request is masked. */
export interface HeldWrite {
  id: string;
  tool: Pick<Tool, 'origin' | 'name'>;
  isRead: boolean;
  request: TracedRequest;
  release: (release: Awaited<ReturnType<AskAboutWrite>>) => void;
}

/** What the features of one side panel share. Their own state stays with them: see `perPanel`. */
export class Panel {
  readonly services: Services;
  readonly place: StoreApi<Place> = createStore<Place>(() => ({ view: 'tools' }));
  readonly chosenTool: TabState<ToolChoice | undefined> = tabState<ToolChoice | undefined>(
    undefined,
  );
  /** A failure that belongs to no one view, shown above them all until it is dismissed. */
  readonly alert: StoreApi<string | undefined> = createStore<string | undefined>(() => undefined);
  /** The views in which a call waits for the user's approval. */
  readonly asking: StoreApi<Partial<Record<ViewName, boolean>>> = createStore(() => ({}));
  /** The runs and the held writes are shown over every view. */
  readonly runs: StoreApi<readonly Run[]> = createStore<readonly Run[]>(() => []);
  readonly held: StoreApi<readonly HeldWrite[]> = createStore<readonly HeldWrite[]>(() => []);
  readonly settings: Stored<Settings>;
  readonly callHooks: (panel: Panel, tab: Tab) => CallHooks;
  readonly #shown = new WeakSet<Tab>();

  constructor(services: Services, callHooks: Panel['callHooks']) {
    this.services = services;
    this.callHooks = callHooks;
    this.settings = this.stored(SETTINGS);
    services.tabs.active.subscribe((tab, previous) => {
      if (tab && previous) this.#passOnChoice(previous, tab);
    });
  }

  stored<T extends object>(format: SettingsFormat<T>): Stored<T> {
    return createStored(this.services.storage, format, this.onFailureOf(format.key));
  }

  onFailureOf(key: string): (error: unknown) => void {
    return (error) =>
      this.alert.setState(`Your ${key} could not be saved or read: ${messageOf(error)}`);
  }

  /** A tool's effect: the one that the user has set, or else the one that it declares. */
  readonly effectOf = (tool: Tool): Effect =>
    this.settings.getState().effects[toolKey(tool)] ?? effectOf(tool);

  /** Like `effectOf`, but it says when the effect is undeclared or unknown. */
  effectLabel(tool: Tool): EffectLabel {
    return effectLabel(tool, this.settings.getState().effects[toolKey(tool)]);
  }

  /** Offers the run's Stop in every view, for as long as `work` takes. */
  async during<T>(run: Run, work: () => Promise<T>): Promise<T> {
    this.runs.setState((runs) => [...runs, run], true);
    try {
      return await work();
    } finally {
      this.runs.setState((runs) => runs.filter((each) => each !== run), true);
    }
  }

  /** Selects a tool in the active tab, and shows the Tools view. */
  showTool({ origin, name, frameId, frame, source }: ToolChoice): void {
    const tab = this.services.tabs.active.getState();
    if (tab) this.chosenTool(tab).setState({ origin, name, frameId, frame, source }, true);
    this.place.setState({ view: 'tools' });
  }

  /** A tab that is shown for the first time starts on the same tool, if its page has that tool. */
  #passOnChoice(from: Tab, to: Tab): void {
    this.#shown.add(from);
    if (!this.#shown.has(to)) this.chosenTool(to).setState(this.chosenTool(from).getState(), true);
  }
}

/** Gives a feature one instance of its state for each panel, made when it is first asked for. */
export function perPanel<T>(create: (panel: Panel) => T): (panel: Panel) => T {
  const instances = new WeakMap<Panel, T>();
  return (panel) => {
    if (!instances.has(panel)) instances.set(panel, create(panel));
    return instances.get(panel)!;
  };
}
