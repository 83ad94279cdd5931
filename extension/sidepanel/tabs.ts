import { createStore } from 'zustand';
import type { Sites, Tab, Tabs } from '../../src/ui/services.ts';
import { documentsOf } from '../documents.ts';
import type { CountMessage } from '../messages.ts';
import { BrowserTab } from './browser-tab.ts';

/** The tabs of the panel's own window. Each is followed once it is shown, opened, or has a trusted site. */
export async function createTabs(sites: Sites): Promise<Tabs> {
  const followed = new Map<number, BrowserTab>();
  const follow = (id: number): BrowserTab => {
    if (!followed.has(id)) followed.set(id, new BrowserTab(id, sites.trusted));
    return followed.get(id)!;
  };
  const forget = (id: number): void => {
    followed.get(id)?.forget();
    followed.delete(id);
  };

  const { webNavigation, tabs, runtime } = chrome;
  webNavigation.onBeforeNavigate.addListener((event) => followed.get(event.tabId)?.departed(event));
  webNavigation.onCommitted.addListener((event) => followed.get(event.tabId)?.committed(event));
  webNavigation.onErrorOccurred.addListener((event) => followed.get(event.tabId)?.failed(event));
  webNavigation.onDOMContentLoaded.addListener(({ tabId, documentId }) =>
    followed.get(tabId)?.started(documentId),
  );
  for (const event of [
    webNavigation.onHistoryStateUpdated,
    webNavigation.onReferenceFragmentUpdated,
  ]) {
    event.addListener(({ tabId }) => followed.get(tabId)?.refresh());
  }
  webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) =>
    followed.get(sourceTabId)?.host.addOpened(follow(tabId).host),
  );
  runtime.onMessage.addListener(({ type }: CountMessage, { tab, documentId }) => {
    if (type === 'count' && documentId) followed.get(tab?.id ?? -1)?.started(documentId);
  });
  tabs.onRemoved.addListener(forget);
  // The other window's panel takes it over.
  tabs.onDetached.addListener(forget);
  sites.trusted.subscribe(() => followed.forEach((tab) => tab.refresh()));

  const [first] = await tabs.query({ active: true, currentWindow: true });
  const active = createStore<Tab | undefined>(() => (first?.id ? follow(first.id) : undefined));
  /** While a copy is in front, the panel goes on showing its original. */
  const originals = new Map<number, Tab>();
  let copying: Promise<unknown> = Promise.resolve();
  tabs.onActivated.addListener(({ tabId, windowId }) => {
    if (windowId !== first?.windowId) return;
    void copying.then(() => active.setState(originals.get(tabId) ?? follow(tabId), true));
  });

  /** A duplicate has the tab's `sessionStorage`. It stays in front, where Chrome does not slow its timers. */
  async function duplicate(original: Tab): Promise<BrowserTab> {
    const shown = active.getState();
    const id = (await tabs.duplicate(original.id))!.id!;
    originals.set(id, original);
    const copy = follow(id);
    copy.isCopy = true;
    copy.closeWithPanel();
    if (shown !== original) await shown?.activate();
    return copy;
  }

  return {
    active,
    watchTrusted(listener) {
      const windowId = first?.windowId;
      const scan = async (): Promise<void> => {
        const trusted = sites.trusted.getState();
        for (const { id } of await tabs.query({ windowId })) {
          const documents = await documentsOf(id!, trusted);
          if (documents.some(({ barrier }) => !barrier)) listener(follow(id!));
        }
      };
      // Only the relay of a trusted document sends this, first when it starts.
      runtime.onMessage.addListener(({ type }: CountMessage, { tab }) => {
        if (type === 'count' && tab?.id && tab.windowId === windowId) listener(follow(tab.id));
      });
      tabs.onAttached.addListener(() => void scan());
      sites.trusted.subscribe(() => void scan());
      void scan();
    },
    async open(url, { signal, ...options }) {
      const { id } = await tabs.create({ url, windowId: first?.windowId, ...options });
      const tab = follow(id!);
      tab.closeWithPanel();
      await tab.loaded(signal);
      return tab;
    },
    async copy(original, signal) {
      const opening = duplicate(original);
      copying = opening.catch(() => {});
      const copy = await opening;
      await copy.loaded(signal);
      // A check then says that the copy lacks the tool.
      if (original.draft) await copy.tryDraft(original.draft).catch(() => {});
      return {
        host: copy.host,
        record: (orders, onEvent) => copy.record(orders, onEvent),
        goto: (url, stop) => copy.goto(url, stop),
        async close() {
          if (active.getState() === original) await original.activate().catch(() => {});
          await copy.close();
          originals.delete(copy.id);
        },
      };
    },
  };
}
