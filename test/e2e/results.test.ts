import { expect } from 'vitest';
import { expectGoodLooks } from './support/looks.ts';
import { action, expectOutcome, expectTools, resultOf, runTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const returning = (name, source) => `name: '${name}', execute: () => (${source})`;
const activeRow = (panel) => resultOf(panel).getByRole('treeitem', { selected: true });

test('a thrown error is shown beside what an agent gets, and a returned failure is no success', async ({
  inspect,
}) => {
  const { panel } = await inspect(
    toolsHtml(
      `name: 'seat', execute: function findSeat() { throw new RangeError('seat 99 does not exist') }`,
      `name: 'word', execute() { throw 'just a string' }`,
      returning('failure', `{ isError: true, content: [{ type: 'text', text: 'Sold out' }] }`),
    ),
  );
  await runTool(panel, 'seat');
  const text = await expectOutcome(panel, 'threw');
  expect(text).toContain('RangeError: seat 99 does not exist');
  expect(text).toMatch(/at .*findSeat/);
  expect(text).toMatch(/An agent gets only: UnknownError/);
  await expectGoodLooks(panel);

  await runTool(panel, 'word');
  expect(await expectOutcome(panel, 'threw')).toContain('just a string');
  await runTool(panel, 'failure');
  expect(await expectOutcome(panel, 'error')).toContain('Sold out');
});

test('the result of a tool that removes itself stays in view', async ({ inspect }) => {
  const { panel } = await inspect(`<script>
    const route = new AbortController();
    const execute = () => (route.abort(), { opened: true });
    document.modelContext.registerTool({ name: 'open', description: 'Opens', execute }, route);
  </script>`);
  await runTool(panel, 'open');
  await expectTools(panel, []);
  expect(await expectOutcome(panel, 'ok')).toContain('opened: true');
});

test('a form says that it waits for its user, can be cancelled, and ends when submitted', async ({
  inspect,
}) => {
  const { page, panel } = await inspect(`
    <form toolname="book" tooldescription="Book a table"
      onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('Booked'))">
      <input name="guest"><button>Book</button>
    </form>`);
  const waiting = resultOf(panel).getByText('waits to be submitted in the page');
  await runTool(panel, 'book', { '/guest': 'Ann' });
  await waiting.waitFor();
  expect(await resultOf(panel).getAttribute('data-outcome')).toBeNull();
  await expectGoodLooks(panel);
  await action(panel, 'call.cancel').click();
  await expectOutcome(panel, 'cancelled');

  await action(panel, 'tool.run').click();
  await waiting.waitFor();
  await page.getByRole('button').click();
  expect(await expectOutcome(panel, 'ok')).toContain('Booked');
});

test('the tree keeps digits, and works by keyboard', async ({ inspect }) => {
  const json = '{"id":9007199254740993,"price":1.50,"tags":{"a":"one\\ntwo"}}';
  const { panel } = await inspect(toolsHtml(returning('order', JSON.stringify(json))));
  await runTool(panel, 'order');
  expect(await expectOutcome(panel, 'ok')).toMatch(/id: 9007199254740993\s+price: 1\.50/);

  const tree = resultOf(panel).getByRole('tree');
  for (const key of ['End', 'ArrowLeft', 'ArrowLeft']) await tree.press(key);
  expect(await activeRow(panel).getAttribute('aria-expanded')).toBe('false');
  for (const key of ['ArrowRight', 'ArrowRight', 'ControlOrMeta+c']) await tree.press(key);
  const find = resultOf(panel).getByRole('searchbox');
  await find.press('ControlOrMeta+v');
  expect(await find.inputValue()).toBe('one two');

  await resultOf(panel).getByRole('button', { name: 'Raw' }).click();
  expect(await resultOf(panel).locator('pre').textContent()).toBe(json);
});

test('a large result is drawn in part, and searched whole', async ({ inspect }) => {
  const { panel } = await inspect(
    toolsHtml(
      returning('list', `{ items: Array.from({ length: 1e5 }, (_, id) => ({ name: 'n' + id })) }`),
      returning('string', `{ text: 'x'.repeat(3e7) + 'needle' }`),
      returning('text', `'word '.repeat(1e6) + 'needle'`),
      returning('deep', `'['.repeat(1e5) + '"needle"' + ']'.repeat(1e5)`),
    ),
  );
  const find = resultOf(panel).getByRole('searchbox');
  const match = resultOf(panel).locator('mark[aria-current]');

  await runTool(panel, 'list');
  expect(await expectOutcome(panel, 'ok')).toContain('100,000 items');
  await find.fill('N9876');
  await resultOf(panel).getByText('1 of 11').waitFor();
  await find.press('Shift+Enter');
  await expect.poll(() => activeRow(panel).innerText()).toBe('name: "n98769"');
  expect(await resultOf(panel).getByRole('treeitem').count()).toBeLessThan(300);
  await expectGoodLooks(panel);

  for (const name of ['string', 'text']) {
    await runTool(panel, name);
    expect((await expectOutcome(panel, 'ok')).length).toBeLessThan(20_000);
    await find.fill('needle');
    expect(await match.innerText()).toBe('needle');
  }
  await runTool(panel, 'deep');
  await expectOutcome(panel, 'ok');
  await find.fill('needle');
  await resultOf(panel).getByText('1 of 1').waitFor();
});

test('MCP content is text and its own images, and nothing is loaded', async ({ inspect, site }) => {
  const requests = [];
  const url = site.route('/track.png', (request, response) => response.end(requests.push(1) + ''));
  const markup = `<img src="${url}"><b>bold</b>`;
  const content = [
    { type: 'text', text: markup },
    { type: 'image', mimeType: 'image/png', data: PIXEL },
    { type: 'image', mimeType: 'image/png', url },
    { type: 'image', mimeType: 'image/png', data: 'not base64' },
  ];
  const { panel } = await inspect(toolsHtml(returning('photo', JSON.stringify({ content }))));
  await runTool(panel, 'photo');
  expect(await expectOutcome(panel, 'ok')).toContain(markup);
  await resultOf(panel).getByText('Part 4 is an image whose data cannot be read').waitFor();
  await expect.poll(() => panel.getByRole('img').evaluate((image) => image.naturalWidth)).toBe(1);
  await resultOf(panel).getByText('As JSON').click();
  await resultOf(panel).getByRole('tree', { name: 'Result' }).waitFor();
  await expectGoodLooks(panel);
  expect(requests).toEqual([]);
});

test('an envelope shows its code, dryRun and replayed', async ({ inspect }) => {
  const { panel } = await inspect(
    toolsHtml(
      returning('again', `{ status: 'ok', data: 1, meta: { dryRun: true, replayed: true } }`),
      returning('spent', `{ status: 'error', code: 'code_spent', message: 'Used already' }`),
    ),
  );
  const badges = () => resultOf(panel).locator('.badge').allInnerTexts();
  await runTool(panel, 'again');
  await expect.poll(badges).toEqual(['ok', 'dryRun', 'replayed']);
  await runTool(panel, 'spent');
  await expect.poll(badges).toEqual(['error', 'code_spent']);
});

test('the next result starts as a tree, with no search', async ({ inspect }) => {
  const teas = `{ call: (window.calls = (window.calls ?? 0) + 1), teas: ['tea', 'tea'] }`;
  const { panel } = await inspect(toolsHtml(returning('teas', teas)));
  const result = resultOf(panel);
  await runTool(panel, 'teas');
  await result.getByRole('button', { name: 'Raw' }).click();
  await result.getByRole('searchbox').fill('"tea"');
  await result.getByText('1 of 2').waitFor();

  await action(panel, 'tool.run').click();
  await result.getByRole('treeitem', { name: 'call: 2' }).waitFor();
  expect(await result.getByRole('searchbox').inputValue()).toBe('');
});
