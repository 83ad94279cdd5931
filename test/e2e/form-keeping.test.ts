import { expect } from 'vitest';
import { around, button, field, jsonView, openForm } from './support/form.ts';
import { storedText } from './support/log.ts';
import { expectGoodLooks } from './support/looks.ts';
import {
  action,
  expectOutcome,
  expectTools,
  openView,
  resultOf,
  runTool,
  selectTool,
  toolRow,
} from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const text = { type: 'string' };

test('each browser tab keeps its own tool, filter and result', async ({ inspect, browser }) => {
  const { page, panel } = await inspect(
    toolsHtml(`name: 'apple', execute: () => 'red'`, `name: 'pear', execute: () => 'green'`),
  );
  const filter = panel.getByRole('searchbox', { name: 'Filter tools' });
  await runTool(panel, 'apple');
  await expectOutcome(panel, 'ok');
  await filter.fill('app');

  const second = await browser.openTab(page.url());
  await expectTools(panel, ['apple', 'pear']);
  await expectOutcome(panel, null);
  await runTool(panel, 'pear');
  await resultOf(panel).getByText('green').waitFor();

  await page.bringToFront();
  await resultOf(panel).getByText('red').waitFor();
  expect(await filter.inputValue()).toBe('app');
  await second.bringToFront();
  await resultOf(panel).getByText('green').waitFor();
  expect(await filter.inputValue()).toBe('');
});

test("a tool stays its own frame's after a reload, and the user picks when that frame is gone", async ({
  inspect,
  site,
}) => {
  const widget = site.page(toolsHtml(`name: 'shared', execute: () => 'from ' + window.name`));
  const frames = (...names) =>
    names.map((name) => `<iframe name="${name}" src="${widget}"></iframe>`).join('');
  const { page, panel } = await inspect(site.route('/host', frames('one', 'two')));
  const run = async (answer) => {
    await action(panel, 'tool.run').click();
    await resultOf(panel).getByText(answer).waitFor();
  };
  await expectTools(panel, ['shared', 'shared']);
  await toolRow(panel, 'shared').last().click();
  await panel.getByText(`In frame 2, ${widget}`).waitFor();
  await run('from two');

  const reloadWith = async (...names) => {
    site.route('/host', frames(...names) + toolsHtml(`name: '${names.join('_')}'`));
    await page.reload();
    await expectTools(panel, [names.join('_'), ...names.map(() => 'shared')]);
  };
  await reloadWith('three', 'four');
  await resultOf(panel).getByText('from two').waitFor();
  await run('from four');

  await toolRow(panel, 'shared').first().click();
  const log = await openView(panel, 'Log');
  await log.getByRole('listbox').getByRole('option').first().click();
  await action(panel, 'log.edit').click();
  await panel.getByText(`In frame 2, ${widget}`).waitFor();

  await reloadWith('five');
  await panel.getByText('no longer where you picked it').waitFor();
  expect(await action(panel, 'tool.run').isDisabled()).toBe(true);
  await expectGoodLooks(panel);
  await button(panel, `Use frame 1, ${widget}`).click();
  await run('from five');
});

test('a double click or a held Enter acts once', async ({ inspect }) => {
  const tags = { type: 'array', items: text, default: ['a', 'b', 'c'] };
  const { panel, inputs, sent } = await openForm(inspect, { properties: { tags } });
  await button(panel, 'Remove item 0').dblclick();
  expect(await sent(() => action(panel, 'tool.run').dblclick())).toEqual({ tags: ['b', 'c'] });

  for (const control of [action(panel, 'tool.run'), field(panel, '/tags/0')]) {
    await control.focus();
    await sent(() => panel.keyboard.down('Enter'));
    await panel.keyboard.down('Enter');
    await panel.keyboard.up('Enter');
  }
  await field(panel, '/tags/0').fill('last');
  await action(panel, 'tool.run').click();
  await expect
    .poll(async () => (await inputs()).map(({ tags }) => tags[0]))
    .toEqual(['b', 'b', 'b', 'last']);
});

test('what was typed comes back with its kind of value, and after null', async ({ inspect }) => {
  const point = { type: 'object', properties: { x: text } };
  const { panel, sent } = await openForm(inspect, {
    properties: {
      id: { anyOf: [text, { type: 'number' }, point] },
      note: { type: ['string', 'null'] },
    },
  });
  const kind = panel.locator('[data-options-of="/id"]');
  const typed = [
    ['/id', 'abc'],
    ['/id', '12'],
    ['/id/x', 'left'],
  ];
  for (const [index, [pointer, value]] of typed.entries()) {
    await kind.selectOption({ index });
    expect(await field(panel, pointer).inputValue()).toBe('');
    await field(panel, pointer).fill(value);
  }
  for (const [index, [pointer, value]] of typed.entries()) {
    await kind.selectOption({ index });
    expect(await field(panel, pointer).inputValue()).toBe(value);
  }

  await kind.selectOption({ index: 1 });
  await field(panel, '/note').fill('kept');
  await button(panel, 'Send null').click();
  expect(await sent()).toEqual({ id: 12, note: null });
  await button(panel, 'Send null').click();
  expect(await sent()).toEqual({ id: 12, note: 'kept' });
});

test('in Tokyo, a picked time means the same in both formats, and the picker reopens on it', async ({
  inspect,
  browser,
}) => {
  const { panel, sent } = await openForm(inspect, {
    properties: { at: { ...text, format: 'date-time' }, daily: { ...text, format: 'time' } },
  });
  const session = await browser.context.newCDPSession(panel);
  await session.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Tokyo' });
  const pickerOf = (pointer) => around(field(panel, pointer)).locator('.field-picker');
  const picks = { '/at': '2030-01-31T08:30', '/daily': '08:30' };
  for (const [pointer, picked] of Object.entries(picks)) {
    await pickerOf(pointer).locator('input').fill(picked, { force: true });
  }
  expect(await sent()).toEqual({ at: '2030-01-31T08:30:00+09:00', daily: '08:30:00+09:00' });

  for (const [pointer, picked] of Object.entries(picks)) {
    await pickerOf(pointer).getByRole('button').press('Enter');
    expect(await pickerOf(pointer).locator('input').inputValue()).toBe(picked);
  }
});

test('closing Settings returns to the view that was open', async ({ inspect }) => {
  const { panel } = await inspect(toolsHtml());
  const log = await openView(panel, 'Log');
  await openView(panel, 'Settings');
  await log.waitFor({ state: 'hidden' });
  await button(panel, 'Settings').click();
  await log.waitFor();
  expect(await panel.getByRole('tab', { selected: true }).innerText()).toBe('Log');
});

test('the time limit is saved whole, or not at all', async ({ inspect, browser }) => {
  const { panel } = await inspect(toolsHtml());
  await openView(panel, 'Settings');
  const limit = panel.getByLabel('Time limit of a call');
  const saved = () =>
    browser.evaluate(
      `chrome.storage.local.get('settings').then(({ settings }) => JSON.parse(settings).state.callTimeoutMs)`,
    );
  await limit.clear();
  await limit.pressSequentially('5000');
  await limit.press('Enter');
  await expect.poll(saved).toBe(5_000_000);

  await limit.clear();
  await limit.pressSequentially('700000');
  await panel.getByText('The limit stays at 5000 s').waitFor();
  await expect.poll(saved).toBe(5_000_000);
});

test('after a call that may have acted, the key stays until a retry succeeds', async ({
  inspect,
  browser,
}) => {
  const pay = `name: 'pay', inputSchema: { type: 'object', properties: { idempotencyKey: { type: 'string' } } },
    execute: ({ idempotencyKey }) => new Promise((resolve) => {
      (window.keys ??= []).push(idempotencyKey);
      window.answer = resolve;
    })`;
  const opened = await inspect(toolsHtml(pay, `name: 'other'`));
  const { page } = opened;
  let { panel } = opened;
  const keys = () => page.evaluate(() => window.keys ?? []);
  const send = async () => {
    const { length } = await keys();
    await runTool(panel, 'pay');
    await expect.poll(keys).toHaveLength(length + 1);
  };
  const notice = () => panel.getByText('Run sends the same idempotencyKey again');

  await send();
  await action(panel, 'call.cancel').click();
  await notice().waitFor();
  await expectGoodLooks(panel);
  await selectTool(panel, 'other');
  await send();
  await page.evaluate(`answer({ success: false, error: 'Already in progress' })`);
  await notice().waitFor();
  await send();
  await page.evaluate(`answer('paid')`);
  await expectOutcome(panel, 'ok');
  expect(await notice().count()).toBe(0);
  expect(new Set(await keys()).size).toBe(1);

  await send();
  const [first, , , unanswered] = await keys();
  expect(unanswered).not.toBe(first);
  await browser.closePanel(panel);
  panel = await browser.openPanel(page);
  await selectTool(panel, 'pay');
  await notice().waitFor();
  expect(await field(panel, '/idempotencyKey').inputValue()).toBe(unanswered);

  await action(panel, 'form.show-json').click();
  await action(panel, 'form.new-key').click();
  await notice().waitFor({ state: 'detached' });
  expect(JSON.parse(await jsonView(panel).inputValue()).idempotencyKey).toMatch(/^[\w-]{36}$/);
  expect(await jsonView(panel).inputValue()).not.toContain(unanswered);
});

test('Run on a form that waits makes no second call, and offers to cancel the first', async ({
  inspect,
}) => {
  const { page, panel } = await inspect(
    '<form toolname="book" tooldescription="Books a table"><input name="guest"><button>Book</button></form>',
  );
  await runTool(panel, 'book', { '/guest': 'Ada' });
  await expect.poll(() => page.locator('input').inputValue()).toBe('Ada');
  await runTool(panel, 'book', { '/guest': 'Grace' });
  await panel.getByText('This form takes one call at a time').waitFor();
  await expectGoodLooks(panel);
  expect(await page.locator('input').inputValue()).toBe('Ada');

  await button(panel, 'Cancel it').click();
  await expectOutcome(panel, 'cancelled');
  await action(panel, 'tool.run').click();
  await expect.poll(() => page.locator('input').inputValue()).toBe('Grace');
  const log = await openView(panel, 'Log');
  await log.getByRole('listbox').getByText('cancelled').waitFor();
  expect(await log.getByRole('listbox').getByText('error').count()).toBe(0);
});

test('a field that the user declares not secret is shown and kept, until they take that back', async ({
  inspect,
  browser,
}) => {
  const { panel } = await openForm(inspect, { properties: { pin: { type: 'integer' } } });
  const stored = async () => (await browser.evaluate(`chrome.storage.local.get('drafts')`)).drafts;
  await field(panel, '/pin').fill('13');
  expect(await field(panel, '/pin').getAttribute('type')).toBe('password');

  await button(panel, 'Not a secret').press('Enter');
  expect(await field(panel, '/pin').getAttribute('type')).toBe('text');
  await expect.poll(stored).toContain('"text":"13"');
  await expectGoodLooks(panel);

  await panel.keyboard.press('Enter');
  await expect.poll(stored).not.toContain('"text":"13"');
  expect(await field(panel, '/pin').getAttribute('type')).toBe('password');
  expect(await field(panel, '/pin').inputValue()).toBe('13');
});

test('the option of a union, and the last key, outlast the form and the panel', async ({
  inspect,
  browser,
}) => {
  const anyOf = [
    { title: 'Email', type: 'string', format: 'email' },
    { title: 'Site', type: 'string', format: 'uri' },
  ];
  const inputSchema = JSON.stringify({ type: 'object', properties: { contact: { anyOf } } });
  const { page, panel } = await inspect(
    toolsHtml(`name: 'a', inputSchema: ${inputSchema}`, `name: 'b'`),
  );
  const shownIn = async (view) => [
    await view.locator('[data-options-of="/contact"] option:checked').textContent(),
    await field(view, '/contact').inputValue(),
  ];
  await selectTool(panel, 'a');
  await panel.locator('[data-options-of="/contact"]').selectOption('Site');
  await field(panel, '/contact').fill('www');
  await selectTool(panel, 'b');
  await selectTool(panel, 'a');
  expect(await shownIn(panel)).toEqual(['Site', 'www']);

  await field(panel, '/contact').fill('www.example');
  await expect.poll(() => storedText(panel)).toContain('www.example');
  await browser.closePanel(panel);
  const again = await browser.openPanel(page);
  await selectTool(again, 'a');
  expect(await shownIn(again)).toEqual(['Site', 'www.example']);
});
