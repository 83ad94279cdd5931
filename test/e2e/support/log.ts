import { text } from 'node:stream/consumers';
import { pack } from '../../../src/core/calls/log/entry.ts';
import { action } from './panel.ts';

export const logRows = (panel) => action(panel, 'log.select');

export const detailsOf = (panel) => panel.getByRole('region', { name: 'Call details' });

export const callAsAnotherAgent = (page, args) =>
  page.evaluate(async (input) => {
    const [tool] = await document.modelContext.getTools();
    await document.modelContext.executeTool(tool, input);
  }, args);

/** Imports text, or call records, into the open Log tab. */
export function importLog(panel, content) {
  const lines = Array.isArray(content) ? content.map((record) => pack(record).line) : [content];
  return panel
    .getByRole('tabpanel', { name: 'Log' })
    .locator('input[type=file]')
    .setInputFiles({
      name: 'calls.jsonl',
      mimeType: 'application/jsonl',
      buffer: Buffer.from(lines.join('\n')),
    });
}

/** Presses Export in the open Log tab, and gives the file's calls. */
export async function exportedLog(panel) {
  const [download] = await Promise.all([
    panel.waitForEvent('download'),
    action(panel, 'log.export').click(),
  ]);
  const lines = (await text(await download.createReadStream())).trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** Everything that the extension has stored, in IndexedDB and in `chrome.storage`, as one text. */
export function storedText(panel, { except = [] } = {}) {
  return panel.evaluate(async (skipped) => {
    const done = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
    const all = Object.entries(await chrome.storage.local.get());
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        all.push([name, await done(database.transaction(store).objectStore(store).getAll())]);
      }
      database.close();
    }
    return JSON.stringify(all.filter(([key]) => !skipped.includes(key)));
  }, except);
}
