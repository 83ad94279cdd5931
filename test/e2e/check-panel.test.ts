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
  expect(await summaryOf(panel)).toMatch(/^1 error, 1 warning in 2 of 3 tools \(1 rehearsed\)/);
  expect(await page.evaluate('window.payCalls')).toBeUndefined();

  await view.getByText('Writes to call for real: none of 2').click();
  await view.getByRole('button', { name: 'Tick all but the irreversible' }).click();
  await action(panel, 'check.run').click();
  await action(panel, 'dialog.cancel').click();
  await action(panel, 'check.run').click();
  expect(await page.evaluate('window.payCalls')).toBeUndefined();
  await action(panel, 'dialog.confirm').click();
  await expect.poll(() => summaryOf(panel)).toMatch(/^1 error, 1 warning in 2 of 3 tools, /);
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

test("a tool's Check button checks a read at once, and asks before an irreversible write", async ({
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

const SAVE = `name: 'save', execute: async () => {
  localStorage.removeItem('draft');
  new Image().src = '/api?pixel';
  await fetch('/api?as=' + sessionStorage.user, { method: 'PUT' }).catch(() => {});
  return '保存しました';
}`;
const JOIN =
  '<form toolname="join" tooldescription="Joins" method="post" action="/api"><input name="who" required><button>Go</button></form>';

test('rehearses writes and forms in a copy of the tab, and changes nothing', async ({
  inspect,
  site,
}) => {
  const got = [];
  site.route(
    '/api',
    ({ method, url }, response) => (got.push(`${method} ${url}`), response.end('{}')),
  );
  const { page, panel } = await inspect(toolsHtml(SAVE) + JOIN);
  await page.evaluate(
    `localStorage.draft = 'mine'; sessionStorage.user = 'ada'; window.unsaved = 1`,
  );
  const tabs = page.context().pages().length;
  const view = await openView(panel, 'Check');
  for (let round = 0; round < 2; round++) {
    await action(panel, 'check.run').click();
    await expect
      .poll(() => summaryOf(panel), { timeout: 30_000 })
      .toMatch(/in 2 tools \(2 rehearsed\)/);
    expect(await rulesOf(panel)).toEqual(['hidden-failure', 'effect-undeclared']);
  }
  await view.locator('[data-rule="hidden-failure"]').click();
  expect(await view.getByRole('region', { name: 'Finding' }).innerText()).toMatch(
    /PUT .*status 500.*保存しました/s,
  );
  await expectGoodLooks(panel);
  expect(await page.evaluate('[localStorage.draft, unsaved]')).toEqual(['mine', 1]);
  await expect.poll(() => page.context().pages().length).toBe(tabs);
  await page.evaluate(`fetch('/api?own', { method: 'POST' })`);
  expect(got).toEqual(['POST /api?own']);
});

test('the copy closes when the check is stopped, and with the panel', async ({ inspect }) => {
  const { page, panel } = await inspect(
    toolsHtml(`name: 'slow', execute: () => ((window.isCalled = true), new Promise(() => {}))`),
  );
  await openView(panel, 'Check');
  for (const end of [() => action(panel, 'check.stop').click(), () => panel.close()]) {
    const opening = page.context().waitForEvent('page');
    await action(panel, 'check.run').click();
    const copy = await opening;
    await copy.waitForFunction('window.isCalled');
    await end();
    await expect.poll(() => copy.isClosed()).toBe(true);
  }
  expect(await page.evaluate('window.isCalled')).toBeUndefined();
});

test('a page with a worker is not rehearsed, and a gap says why', async ({ inspect }) => {
  const { panel } = await inspect(
    `${toolsHtml(counting('pay', 'write'))}<script>new Worker('data:text/javascript,')</script>`,
  );
  const view = await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  await view.getByText('could not be rehearsed: its page has a worker').waitFor();
});
