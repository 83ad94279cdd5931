import { text } from 'node:stream/consumers';
import { pack } from '../../../src/core/log/entry.ts';
import { action } from './panel.ts';

export const logRows = (panel) => action(panel, 'log.select');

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
