import { createContext, use, useCallback, useSyncExternalStore, type Context } from 'react';
import { useStore } from 'zustand';
import type { Frame } from '../core/tools/host.ts';
import type { Panel } from './panel.ts';
import type { Tab } from './services.ts';
import type { TabState } from './tab-state.ts';

export const PanelContext: Context<Panel | undefined> = createContext<Panel | undefined>(undefined);

export function usePanel(): Panel {
  return use(PanelContext)!;
}

export function useActiveTab(): Tab | undefined {
  return useStore(usePanel().services.tabs.active);
}

/** Like `useState`, for the value that a `tabState` holds for one tab. */
export function useTabState<T>(state: TabState<T>, tab: Tab): [T, (value: T) => void] {
  const store = state(tab);
  const set = useCallback((value: T) => store.setState(() => value, true), [store]);
  return [useStore(store), set];
}

const NO_FRAMES: readonly Frame[] = [];

export function useFrames(tab: Tab | undefined): readonly Frame[] {
  const subscribe = useCallback(
    (listener: () => void) => tab?.host.subscribe(oncePerFrame(listener)) ?? (() => {}),
    [tab],
  );
  return useSyncExternalStore(subscribe, () => tab?.host.frames() ?? NO_FRAMES);
}

/** Passes the first change on at once, and those that follow it together, before the next paint. */
function oncePerFrame(listener: () => void): () => void {
  let awaitsPaint = false;
  return () => {
    // A hidden panel never paints.
    if (!awaitsPaint || document.hidden) listener();
    if (awaitsPaint) return;
    awaitsPaint = true;
    requestAnimationFrame(() => {
      awaitsPaint = false;
      listener();
    });
  };
}
