import expectHost from './content/expect-host.ts?iife';
import probe from './content/probe.ts?iife';
import relay from './content/relay.ts?iife';
import { trustedPatterns } from './documents.ts';

const SCRIPTS = [
  { id: 'relay', file: relay, world: 'ISOLATED' },
  { id: 'probe', file: probe, world: 'MAIN' },
] as const;

/** Makes the scripts of pages to come follow the allowlist, and whether a panel is open. Gives that list. */
export function updateScripts(): Promise<string[]> {
  return navigator.locks.request('trust', async () => {
    const patterns = await trustedPatterns();
    await registerScripts(patterns);
    return patterns;
  });
}

/** Has the scripts start with every new document that these patterns match, and with no other. */
async function registerScripts(matches: string[]): Promise<void> {
  if (matches.length === 0) return chrome.scripting.unregisterContentScripts();
  // A panel connects too late for a page's first scripts, so the probe is told that one will.
  const panels = await chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] });
  const scripts = SCRIPTS.map(({ id, file, world }) => ({
    id,
    js: file === probe && panels.length > 0 ? [file, expectHost] : [file],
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
