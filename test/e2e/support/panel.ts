import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export const action = (panel, name) => panel.locator(`[data-agent-action="${name}"]:visible`);

export const resultOf = (panel) => panel.getByRole('region', { name: 'Result', exact: true });

export const toolRow = (panel, name) =>
  panel.locator(`[data-agent-action="tool.select"][data-tool=${JSON.stringify(name)}]`);

export async function openView(panel, name) {
  await panel.getByRole(name === 'Settings' ? 'button' : 'tab', { name, exact: true }).click();
  return panel.getByRole('tabpanel', { name, exact: true });
}

export async function selectTool(panel, name) {
  await toolRow(panel, name).click();
  await panel.getByRole('heading', { name, exact: true, level: 2 }).waitFor();
}

/** Waits until the rows in view are these. */
export async function expectTools(panel, names) {
  const rows = panel.locator('[data-agent-action="tool.select"]');
  await expect
    .poll(() => rows.evaluateAll((all) => all.map((row) => row.dataset.tool)))
    .toEqual(names);
}

/** Waits for the selected tool's outcome, and gives the text of its Result region. */
export async function expectOutcome(panel, outcome) {
  await expect.poll(() => resultOf(panel).getAttribute('data-outcome')).toBe(outcome);
  return resultOf(panel).innerText();
}

/** Selects a tool, types into its fields by JSON Pointer, and presses Run. */
export async function runTool(panel, name, fields = {}) {
  await selectTool(panel, name);
  for (const [pointer, text] of Object.entries(fields)) {
    await panel.locator(`[name=${JSON.stringify(pointer)}]`).fill(text);
  }
  await action(panel, 'tool.run').click();
}

/** Presses a button, and gives the text of the file that it saves. */
export async function downloaded(panel, name) {
  const [download] = await Promise.all([
    panel.waitForEvent('download'),
    action(panel, name).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}
