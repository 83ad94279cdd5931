import { caughtReads } from '../features/reads/caught-writing.ts';
import { readRequestsOf } from '../features/reads/read-requests.ts';
import { logHooks } from '../features/log/log-hooks.ts';
import type { CallHooks, Panel } from '../panel.ts';
import type { Tab } from '../services.ts';
import { afterPaint } from '../waits.ts';

/**
 * Connects the features that watch calls to a tab's pipeline. This file loads with the panel, so a
 * hook should import anything large on demand.
 */
export function callHooks(panel: Panel, tab: Tab): CallHooks {
  const allowed = readRequestsOf(panel);
  return {
    ...logHooks(panel, tab),
    caught: caughtReads(panel),
    readRequests: ({ origin }) => allowed.getState().sites[origin] ?? [],
    observing: {
      resultShown: async () => (document.hidden ? undefined : afterPaint()),
      purpose: 'live',
      masker: async () => (await import('./mask-again.ts')).watchedMasker(panel),
      sourceMaps: async () =>
        (await import('../features/source/source-maps.ts')).sourceMapsOf(panel, tab),
    },
  };
}

/** Passes the calls that other agents make on trusted tabs through the same hooks. */
export function watchOtherAgents(panel: Panel): void {
  const { tabs } = panel.services;
  const watched = new WeakSet<Tab>();
  const watch = (tab: Tab | undefined): void => {
    if (!tab || watched.has(tab)) return;
    watched.add(tab);
    tab.host.onObservedCall(async (call) =>
      (await import('../pipeline.ts')).pipelineFor(panel, tab).observe(call),
    );
  };
  watch(tabs.active.getState());
  tabs.active.subscribe(watch);
  tabs.watchTrusted?.(watch);
}
