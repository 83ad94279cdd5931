import { expect } from 'vitest';
import { expectGoodLooks } from './support/looks.ts';
import { action, expectOutcome, openView, selectTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const AMOUNT = `inputSchema: { type: 'object', properties: { amount: { type: 'integer', minimum: 1 } }, required: ['amount'] }`;
const CRASH = `name: 'crash', sideEffect: 'read', execute: () => null.total`;
const counting = (name, effect) =>
  `name: '${name}', sideEffect: '${effect}', ${AMOUNT}, execute: (args) => ((window.${name}Calls ??= []).push(args), 'done')`;
const SHOP = toolsHtml(CRASH, counting('pay', 'write'), counting('wipe', 'irreversible'));

const summaryOf = (panel) => panel.locator('.check-summary').innerText();
const rulesOf = (panel) =>
  panel.locator('[data-rule]:visible').evaluateAll((rows) => rows.map((row) => row.dataset.rule));

test('checks the page, calls only the writes that were approved, and opens a finding in the form', async ({
  inspect,
}) => {
  const { page, panel } = await inspect(SHOP);
  const view = await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  expect(await summaryOf(panel)).toMatch(/^1 error in 1 of 3 tools/);
  expect(await page.evaluate('window.payCalls')).toBeUndefined();

  await view.getByText('Writes to call too: none of 2').click();
  await view.getByRole('button', { name: 'Tick all but the irreversible' }).click();
  await action(panel, 'check.run').click();
  await action(panel, 'dialog.cancel').click();
  await action(panel, 'check.run').click();
  expect(await page.evaluate('window.payCalls')).toBeUndefined();
  await action(panel, 'dialog.confirm').click();
  await expect.poll(() => summaryOf(panel)).toMatch(/^2 errors in 2 of 3 tools/);
  expect(await rulesOf(panel)).toEqual(['throws', 'accepts-invalid']);
  expect(await page.evaluate('window.wipeCalls')).toBeUndefined();
  await expectGoodLooks(panel);

  await view.getByRole('listbox').press('ArrowDown');
  expect(await view.getByRole('region', { name: 'Finding' }).innerText()).toContain('{"amount":0}');
  await action(panel, 'check.open-in-form').click();
  await action(panel, 'tool.run').click();
  await action(panel, 'tool.send-anyway').click();
  await expectOutcome(panel, 'ok');
  expect(await page.evaluate('payCalls.at(-1)')).toEqual({ amount: 0 });

  const log = await openView(panel, 'Log');
  await log.getByRole('option', { name: 'pay' }).first().waitFor();
  expect(await log.getByRole('option', { name: 'crash' }).count()).toBe(0);
});

test("a tool's Check button checks a read at once, and asks before a write", async ({
  inspect,
}) => {
  const { page, panel } = await inspect(SHOP);
  await selectTool(panel, 'crash');
  await action(panel, 'tool.check').click();
  expect(await summaryOf(panel)).toMatch(/^1 error in 1 tool/);

  await openView(panel, 'Tools');
  await selectTool(panel, 'wipe');
  await action(panel, 'tool.check').click();
  expect(await panel.getByRole('dialog').innerText()).toMatch(/1 write.*wipe.*irreversible/s);
  await action(panel, 'dialog.confirm').click();
  await expect.poll(() => rulesOf(panel)).toEqual(['throws', 'accepts-invalid']);
  expect(await page.evaluate('window.payCalls')).toBeUndefined();
});

test('results say when they are old, outlast the panel, and survive the check of one tool', async ({
  inspect,
  site,
  browser,
}) => {
  const fault = (name) => CRASH.replace('crash', name);
  const url = site.route('/', toolsHtml(fault('a'), fault('b')));
  const { page, panel } = await inspect(url);
  const view = await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  expect(await summaryOf(panel)).toMatch(/^2 errors in 2 tools.*Checked at \d\d:\d\d:\d\d\.$/);
  expect(await view.getByText('Check it again').count()).toBe(0);

  site.route('/', toolsHtml(`name: 'a', sideEffect: 'read', execute: () => 'Mended'`, fault('b')));
  await page.reload();
  await view.getByText('The page has loaded again').waitFor();
  await view.getByLabel('What to check').selectOption({ label: 'a' });
  await action(panel, 'check.run').click();
  await expect.poll(() => summaryOf(panel)).toMatch(/^1 error in 2 tools.*, and "?a"? later\.$/);
  await view.getByText('The page has loaded again').waitFor();
  await expectGoodLooks(panel);

  await browser.closePanel(panel);
  const second = await browser.openPanel(page);
  const again = await openView(second, 'Check');
  await again.getByText('The panel has been closed since').waitFor();
  expect(await rulesOf(second)).toEqual(['throws']);
  await action(second, 'check.open-in-form').click();
  await action(second, 'tool.run').click();
  await expectOutcome(second, 'threw');
  await openView(second, 'Check');
  await action(second, 'check.run').click();
  await expect.poll(() => summaryOf(second)).toMatch(/^1 error in 2 tools.*:\d\d\.$/);
  expect(await again.getByText('Check it again').count()).toBe(0);
});

test('shows its progress, and Stop keeps what has been found', async ({ inspect, site }) => {
  const asked = new Promise((resolve) => site.route('/never', resolve));
  const wait = `name: 'wait', sideEffect: 'read', execute: () => fetch('/never')`;
  const { panel } = await inspect(toolsHtml(CRASH, wait));
  const view = await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  await asked;
  await view.getByRole('progressbar').waitFor();
  await action(panel, 'check.stop').click();
  expect(await summaryOf(panel)).toMatch(/^1 error/);
  expect(await view.textContent()).toContain('The check was stopped before it had finished');
});

test('brings the page back after a tool has left it', async ({ inspect, site }) => {
  const away = site.page('<title>Away</title>');
  const leave = `name: 'away', sideEffect: 'read', execute: () => { location.href = '${away}'; return 'left'; }`;
  const url = site.page(toolsHtml(leave, CRASH));
  const { page, panel } = await inspect(url);
  await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  expect(await summaryOf(panel)).toMatch(/^1 error in 2 tools/);
  expect(page.url()).toBe(url);
});
