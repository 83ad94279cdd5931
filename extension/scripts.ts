import probe from './content/probe.ts?iife';
import relay from './content/relay.ts?iife';

const SCRIPTS = [
  { id: 'relay', file: relay, world: 'ISOLATED' },
  { id: 'probe', file: probe, world: 'MAIN' },
] as const;

/** Has the scripts start with every new document that these patterns match, and with no other. */
export async function registerScripts(matches: string[]): Promise<void> {
  if (matches.length === 0) return chrome.scripting.unregisterContentScripts();
  const scripts = SCRIPTS.map(({ id, file, world }) => ({
    id,
    js: [file],
    world,
    matches,
    runAt: 'document_start' as const,
    allFrames: true,
    matchOriginAsFallback: true,
  }));
  // Updating leaves no moment in which a loading page would miss them.
  const registered = await chrome.scripting.getRegisteredContentScripts();
  if (registered.length > 0) await chrome.scripting.updateContentScripts(scripts);
  else await chrome.scripting.registerContentScripts(scripts);
}

/** For a document that was there before its site was trusted. A second copy does nothing. */
export async function injectScripts(tabId: number, documentId: string): Promise<void> {
  const target = { tabId, documentIds: [documentId] };
  await Promise.all(
    SCRIPTS.toReversed().map(({ file, world }) =>
      chrome.scripting.executeScript({ target, files: [file], world, injectImmediately: true }),
    ),
  );
}
