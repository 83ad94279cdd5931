import { expect } from 'vitest';
import { button, field, jsonView, openForm } from './support/form.ts';
import { expectGoodLooks } from './support/looks.ts';
import { action, expectOutcome, openView, resultOf, runTool, selectTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const text = { type: 'string' };

test('an irreversible tool is previewed at a click, asks before it runs, and gets a fresh key', async ({
  inspect,
}) => {
  const properties = {
    idempotencyKey: { ...text, minLength: 16 },
    dryRun: { type: 'boolean' },
    pin: text,
  };
  const { panel, inputs, sent } = await openForm(
    inspect,
    { properties },
    `sideEffect: 'irreversible'`,
  );
  const idempotencyKey = await field(panel, '/idempotencyKey').inputValue();
  expect(await sent(() => action(panel, 'tool.preview').click())).toEqual({
    idempotencyKey,
    dryRun: true,
  });

  await field(panel, '/pin').fill('hunter2');
  await action(panel, 'tool.run').click();
  await panel.getByRole('dialog').getByText(idempotencyKey).waitFor();
  expect(await panel.getByRole('dialog').innerText()).not.toContain('hunter2');
  await expectGoodLooks(panel);
  await panel.keyboard.press('Escape');
  await expectOutcome(panel, 'denied');
  expect(await inputs()).toHaveLength(1);

  await action(panel, 'tool.run').click();
  expect(await sent(() => action(panel, 'dialog.confirm').click())).toEqual({
    idempotencyKey,
    pin: 'hunter2',
  });
  await expect.poll(() => field(panel, '/idempotencyKey').inputValue()).not.toBe(idempotencyKey);
});

test('a draft survives another tool, a reload and closing the panel, but its password is not stored', async ({
  inspect,
  browser,
}) => {
  const { page, panel, sent } = await openForm(inspect, {
    properties: { user: text, n: { type: 'number' }, word: { ...text, format: 'password' } },
  });
  await field(panel, '/word').fill('hunter2');
  expect(await field(panel, '/word').getAttribute('type')).toBe('password');
  await field(panel, '/user').fill('ada');
  await selectTool(panel, 'other');
  await page.reload();
  await selectTool(panel, 'echo');
  expect(await sent()).toEqual({ user: 'ada', word: 'hunter2' });

  await field(panel, '/n').fill('1e');
  const readStored = async () =>
    JSON.stringify(await browser.evaluate('chrome.storage.local.get()'));
  await expect.poll(readStored).toContain(String.raw`"1e\"`);
  await browser.closePanel(panel);
  const reopened = await browser.openPanel(page);
  await selectTool(reopened, 'echo');
  const values = ['/user', '/n', '/word'].map((pointer) => field(reopened, pointer).inputValue());
  expect(await Promise.all(values)).toEqual(['ada', '1e', '']);
  const stored = await readStored();
  expect(stored).toContain('ada');
  expect(stored).not.toContain('hunter2');
});

test('a draft and its cursor survive a tool that is registered again with another schema', async ({
  inspect,
}) => {
  const { page, panel } = await inspect(`<script>
    let registration;
    function register(properties) {
      registration?.abort();
      registration = new AbortController();
      const tool = { name: 'hot', description: 'Hot', inputSchema: { type: 'object', properties }, execute: (input) => input };
      document.modelContext.registerTool(tool, { signal: registration.signal }).catch(() => {});
    }
    register({ a: { type: 'string' } });
  </script>`);
  await selectTool(panel, 'hot');
  await field(panel, '/a').fill('half');
  await page.evaluate(() => window.register({ a: { type: 'string' }, b: { type: 'string' } }));
  await field(panel, '/b').waitFor();
  await panel.keyboard.type('way');
  await panel.keyboard.press('Enter');
  expect(await expectOutcome(panel, 'ok')).toContain('halfway');

  await page.evaluate('registration.abort()');
  await expect.poll(() => action(panel, 'tool.run').isDisabled()).toBe(true);
  expect(await field(panel, '/a').inputValue()).toBe('halfway');
  expect(await resultOf(panel).innerText()).toContain('halfway');
});

test('overlapping calls never swap results, and each can be cancelled', async ({
  inspect,
  browser,
}) => {
  const slow = `name: 'slow', inputSchema: { type: 'object', properties: { id: { type: 'string' } } },
    execute: ({ id }) => new Promise((resolve) => (window[id] = () => resolve('answer to ' + id)))`;
  const { page, panel } = await inspect(toolsHtml(slow, `name: 'other'`));
  const start = async (id) => {
    await runTool(panel, 'slow', { '/id': id });
    await page.waitForFunction((name) => name in window, id);
  };
  for (const id of ['first', 'second']) await start(id);
  await panel.getByText('1 earlier call is still running').waitFor();
  await page.evaluate('second()');
  await expectOutcome(panel, 'ok');
  await page.evaluate('first()');
  await button(panel, 'Cancel earlier').waitFor({ state: 'detached' });
  expect(await resultOf(panel).innerText()).toContain('answer to second');

  for (const id of ['third', 'fourth']) await start(id);
  await button(panel, 'Cancel earlier').click();
  await action(panel, 'call.cancel').click();
  await expectOutcome(panel, 'cancelled');

  await browser.openTab(page.url());
  await expectOutcome(panel, null);
  await page.bringToFront();
  await expectOutcome(panel, 'cancelled');
});

test('a logged call opens in the form, with a fresh key', async ({ inspect }) => {
  const { panel, sent } = await openForm(inspect, {
    properties: { a: text, idempotencyKey: text },
  });
  await field(panel, '/a').fill('logged');
  const first = await sent();
  await field(panel, '/a').fill('later');

  const log = await openView(panel, 'Log');
  await log.getByRole('listbox').getByRole('option').first().click();
  await log.getByRole('button', { name: 'Edit and replay' }).click();
  const second = await sent();
  expect(second).toEqual({ a: 'logged', idempotencyKey: expect.any(String) });
  expect(second.idempotencyKey).not.toBe(first.idempotencyKey);
});

test('Undo brings back the draft that a logged call replaced', async ({ inspect }) => {
  const { panel, sent } = await openForm(inspect, { properties: { a: text } });
  await field(panel, '/a').fill('logged');
  await sent();
  await field(panel, '/a').fill('later');

  const log = await openView(panel, 'Log');
  await log.getByRole('listbox').getByRole('option').first().click();
  await log.getByRole('button', { name: 'Edit and replay' }).click();
  await expect.poll(() => field(panel, '/a').inputValue()).toBe('logged');
  await button(panel, 'Undo').click();
  expect(await field(panel, '/a').inputValue()).toBe('later');
});

test('a sample and a reset can be undone', async ({ inspect }) => {
  const { panel } = await openForm(inspect, {
    properties: { code: { ...text, pattern: '^[A-Z]{3}$' } },
  });
  const code = () => field(panel, '/code').inputValue();
  await field(panel, '/code').fill('mine');
  await action(panel, 'form.sample').click();
  await expect.poll(code).toMatch(/^[A-Z]{3}$/);
  await button(panel, 'Undo').click();
  expect(await code()).toBe('mine');

  await action(panel, 'form.show-json').click();
  await action(panel, 'form.reset').click();
  expect(await jsonView(panel).inputValue()).toBe('{}');
  await button(panel, 'Undo').click();
  expect(await jsonView(panel).inputValue()).toContain('mine');
});

test('each hard schema of the playground takes its sample, and looks right', async ({
  inspect,
  playground,
}) => {
  const { page, panel } = await inspect(new URL('/hard-schemas/', playground).href);
  const names = await page.locator('#tools code').allInnerTexts();
  expect(names).toContain('recursive');
  for (const name of names) {
    await panel.getByRole('searchbox').first().fill(name);
    await selectTool(panel, name);
    await panel.getByRole('searchbox').first().fill('');
    await action(panel, 'form.sample').click();
    await expect.poll(() => button(panel, 'Undo').getAttribute('aria-disabled')).toBe('false');
    await action(panel, 'tool.run').click();
    await expectOutcome(panel, 'ok');
    expect(await page.locator('#received').innerText()).toContain(`${name}({\n`);
    if (['strings', 'choices', 'collections', 'unions', 'brokenReferences'].includes(name))
      await expectGoodLooks(panel);
  }
});
