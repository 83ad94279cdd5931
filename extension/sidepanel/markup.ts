import type { MarkupAccess } from '../../src/ui/features/audit/markup-access.ts';

export const markup: MarkupAccess = {
  async actions(tabId, frames) {
    const documentIds = frames.filter((f) => f.status === 'ready').map((f) => f.documentId);
    const results = await chrome.scripting.executeScript({
      target: { tabId, documentIds },
      func: () =>
        Array.from(
          document.querySelectorAll<HTMLElement>('[data-agent-action]'),
          (element) => element.dataset.agentAction ?? '',
        ),
    });
    return [...new Set(results.flatMap(({ result }) => result ?? []))].sort();
  },
};
