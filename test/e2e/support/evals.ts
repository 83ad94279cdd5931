import { expect } from 'vitest';
import { action, downloaded, openView } from './panel.ts';

export const caseRows = (panel) => action(panel, 'evals.select');

export const button = (within, name) => within.getByRole('button', { name, exact: true });

/** Opens the Evals tab, and in it a file of this text or these cases. */
export async function openEvals(panel, content) {
  const view = await openView(panel, 'Evals');
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
  const file = { name: 'shop.json', mimeType: 'application/json', buffer: Buffer.from(text) };
  await view.locator('input[type=file]').first().setInputFiles(file);
  return view;
}

export async function expectCases(panel, rows) {
  await expect
    .poll(async () => (await caseRows(panel).allInnerTexts()).map((row) => row.replace('\n', ': ')))
    .toEqual(rows);
}

/** Waits for a long run one request at a time, so that no one wait has to outlast it. */
export async function expectRequests(fake, amount) {
  while (fake.requests.length < amount) {
    const seen = fake.requests.length;
    await expect.poll(() => fake.requests.length).toBeGreaterThan(seen);
  }
}

export const savedText = (panel) => downloaded(panel, 'evals.save');
