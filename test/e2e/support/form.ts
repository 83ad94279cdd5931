import { expect } from 'vitest';
import { action, expectOutcome, resultOf, selectTool } from './panel.ts';
import { toolsHtml } from './site.ts';

export const field = (panel, pointer) => panel.locator(`[name=${JSON.stringify(pointer)}]`);

/** The whole field that a control belongs to, with its buttons and its error. */
export const around = (control) => control.locator('xpath=ancestor::div[@class="field"][1]');

export const button = (within, name) => within.getByRole('button', { name, exact: true });

export const jsonView = (panel) => panel.getByRole('textbox', { name: 'Arguments as JSON' });

export async function expectError(control, text) {
  await expect.poll(() => around(control).locator('.field-problem').innerText()).toContain(text);
  expect(await control.getAttribute('aria-invalid')).toBe('true');
}

/** Opens the form of a tool that keeps, as JSON text, each input that it gets. */
export async function openForm(inspect, schema, fields = '') {
  const inputSchema = `JSON.parse(${JSON.stringify(JSON.stringify({ type: 'object', ...schema }))})`;
  const execute = `execute(input) { (window.inputs ??= []).push(JSON.stringify(input)); return 'call ' + inputs.length; }`;
  const { page, panel } = await inspect(
    toolsHtml(`name: 'echo', inputSchema: ${inputSchema}, ${execute}, ${fields}`, `name: 'other'`),
  );
  await selectTool(panel, 'echo');
  await action(panel, 'tool.run').waitFor();
  const inputs = async () =>
    (await page.evaluate(() => window.inputs ?? [])).map((text) => JSON.parse(text));

  /** Runs the form, or does what else sends it, and gives what the tool got. */
  async function sent(send = () => action(panel, 'tool.run').click()) {
    const { length } = await inputs();
    await send();
    await resultOf(panel)
      .getByText(`call ${length + 1}`)
      .waitFor();
    return (await inputs())[length];
  }

  /** Runs the form, and checks that the tool is not called. */
  async function refused() {
    const before = await inputs();
    await action(panel, 'tool.run').click();
    const result = await expectOutcome(panel, 'invalid');
    expect(await inputs()).toEqual(before);
    return result;
  }

  return { page, panel, inputs, sent, refused };
}
