import { createStore, type StoreApi } from 'zustand';
import { Pipeline } from '../core/calls/pipeline.ts';
import { messageOf } from '../core/errors.ts';
import { effectOf, type Effect } from '../core/tools/effect.ts';
import { toolKey, type Tool } from '../core/tools/tool.ts';
import type { Services, Tab } from './services.ts';
import { SETTINGS, type Settings } from './settings.ts';
import { createStored, type Stored, type StoredFormat } from './stored.ts';

export type ViewName = 'tools' | 'prompt' | 'log' | 'audit' | 'evals' | 'settings';

/** Names a tool across reloads. The frame only decides between equals. */
export type ToolChoice = Pick<Tool, 'origin' | 'name'> & Partial<Pick<Tool, 'frameId' | 'source'>>;

export interface Place {
  view: ViewName;
  tool?: ToolChoice;
}

/** What the features of one side panel share. Their own state stays with them: see `perPanel`. */
export class Panel {
  readonly services: Services;
  readonly place: StoreApi<Place> = createStore<Place>(() => ({ view: 'tools' }));
  /** A failure that belongs to no one view, shown above them all until it is dismissed. */
  readonly alert: StoreApi<string | undefined> = createStore<string | undefined>(() => undefined);
  /** The views in which a call waits for the user's yes. */
  readonly asking: StoreApi<Partial<Record<ViewName, boolean>>> = createStore(() => ({}));
  readonly settings: Stored<Settings>;
  readonly #pipelines = new WeakMap<Tab, Pipeline>();

  constructor(services: Services) {
    this.services = services;
    this.settings = this.stored(SETTINGS);
    // A tab's pipeline logs other agents' calls, so it must exist before the user's first.
    const watch = (tab: Tab | undefined): unknown => tab && this.pipelineFor(tab);
    watch(services.tabs.active.getState());
    services.tabs.active.subscribe(watch);
  }

  stored<T extends object>(format: StoredFormat<T>): Stored<T> {
    return createStored(this.services.storage, format, (error) =>
      this.alert.setState(`Your ${format.key} could not be saved or read: ${messageOf(error)}`),
    );
  }

  /** The effect that holds for a tool: the user's own word, else its author's. */
  readonly effectOf = (tool: Tool): Effect =>
    this.settings.getState().effects[toolKey(tool)] ?? effectOf(tool);

  pipelineFor(tab: Tab): Pipeline {
    const known = this.#pipelines.get(tab);
    if (known) return known;
    const pipeline = new Pipeline({
      host: tab.host,
      validate: async (schema, value) =>
        (await import('./validation/validator.ts')).validateInWorker(schema, value),
      timeoutMs: () => this.settings.getState().callTimeoutMs,
      effectOf: this.effectOf,
      onRecord: async (record, tool) =>
        (await import('./features/log/record-call.ts')).recordCall(this, record, tool),
    });
    tab.host.onObservedCall((call) => pipeline.observe(call));
    this.#pipelines.set(tab, pipeline);
    return pipeline;
  }

  showTool({ origin, name, frameId, source }: ToolChoice): void {
    this.place.setState({ view: 'tools', tool: { origin, name, frameId, source } });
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
