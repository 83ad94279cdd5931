import type { Frame } from '../../src/core/tools/host.ts';
import type { LiveMarkupReader } from '../../src/ui/services.ts';
import readerScript from '../content/markup.ts?iife';

type Reader = NonNullable<typeof toolscopeMarkup>;

/** Calls the reader in one document, and injects it first if it is not there yet. */
async function ask<Method extends keyof Reader>(
  tabId: number,
  { documentId }: Frame,
  method: Method,
  argument?: Parameters<Reader[Method]>[0],
): Promise<Awaited<ReturnType<Reader[Method]>>> {
  const where = { target: { tabId, documentIds: [documentId] }, injectImmediately: true };
  const call = async (): Promise<{ value: unknown } | null | undefined> => {
    const [answer] = await chrome.scripting.executeScript({
      ...where,
      args: [method, argument ?? null] as [keyof Reader, unknown],
      func: async (name, given) =>
        globalThis.toolscopeMarkup && {
          value: await globalThis.toolscopeMarkup[name](given as never),
        },
    });
    return answer?.result;
  };
  let answer = await call();
  if (!answer) {
    await chrome.scripting.executeScript({ ...where, files: [readerScript] });
    answer = await call();
  }
  if (!answer) throw new Error('The page did not answer.');
  return answer.value as Awaited<ReturnType<Reader[Method]>>;
}

export function markupReader(tabId: number): LiveMarkupReader {
  return {
    actions: (frame) => ask(tabId, frame, 'actions'),
    collect: (frame) => ask(tabId, frame, 'collect'),
    query: (frame, queries) => ask(tabId, frame, 'query', queries),
    forms: (frame) => ask(tabId, frame, 'forms'),
    links: (frame) => ask(tabId, frame, 'links'),
    changed: (frame) => ask(tabId, frame, 'changed'),
    highlight: (frame, key) => ask(tabId, frame, 'highlight', key),
  };
}
