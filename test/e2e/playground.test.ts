import { expect } from 'vitest';
import { runCli, tempFolder } from './support/cli.ts';
import { expectGoodLooks } from './support/looks.ts';
import { test } from './support/test.ts';

const CONCERT = '/concerts/concert.html?id=summer-festival';

async function findings(origin, paths, { preset = 'recommended', rules = {} } = {}) {
  const cwd = tempFolder({ 'toolscope.config.json': JSON.stringify({ rules }) });
  const urls = paths.map((path) => origin + path);
  const { stdout } = await runCli(['lint', ...urls, '--preset', preset, '--format', 'json'], {
    cwd,
  });
  return JSON.parse(stdout).findings;
}

test('the first page and the maze are quiet under lint', async ({ playground }) => {
  expect(await findings(playground, ['/', '/maze/'])).toEqual([]);
});

test('the cart passes strict', async ({ playground }) => {
  expect(await findings(playground, ['/cart/'], { preset: 'strict' })).toEqual([]);
});

test('the shop passes strict, but for its names', async ({ playground }) => {
  const rules = { 'name-namespaced': 'off' };
  expect(await findings(playground, ['/concerts/', CONCERT], { preset: 'strict', rules })).toEqual(
    [],
  );
});

test('every page is accessible, and loads nothing remote', async ({ browser, playground }) => {
  const page = await browser.openTab('about:blank');
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  for (const path of ['/', '/cart/', '/concerts/', CONCERT, '/maze/', '/liars/']) {
    await page.goto(playground + path);
    await expectGoodLooks(page);
    expect(await page.getByText('WebMCP is off').count()).toBe(0);
  }
  expect([...origins]).toEqual([playground]);
});

test('the cart previews, applies and replays a discount', async ({ browser, playground }) => {
  const page = await browser.openTab(playground + '/cart/');
  const apply = (more) =>
    page.evaluate(
      async (input) => {
        const tools = await document.modelContext.getTools();
        const tool = tools.find(({ name }) => name === 'cart.applyDiscount');
        return JSON.parse(await document.modelContext.executeTool(tool, input));
      },
      { code: 'SAVE10', idempotencyKey: 'one-intended-action', ...more },
    );
  const total = () => page.locator('#total').innerText();

  expect(await apply({ dryRun: true })).toMatchObject({
    data: { total: 108 },
    meta: { dryRun: true },
  });
  expect(await total()).toBe('€120.00');
  expect((await apply()).meta).toEqual({});
  expect((await apply()).meta).toEqual({ replayed: true });
  expect(await total()).toBe('€108.00');
  expect(await apply({ code: 'lower' })).toMatchObject({ code: 'invalid_input' });
  await page.getByLabel('Signed in').uncheck();
  expect(await apply()).toMatchObject({ code: 'forbidden' });
});

test('without WebMCP a page says so, and still works by hand', async ({ browser, playground }) => {
  const page = await browser.openTab('about:blank');
  await page.addInitScript(() => delete Document.prototype.modelContext);
  await page.goto(playground + CONCERT);
  await page.getByText('WebMCP is off').waitFor();
  await page.getByLabel('Quantity').fill('3');
  await page.getByRole('button', { name: 'Buy' }).click();
  await expect.poll(() => page.locator('#orders').innerText()).toContain('€177.00');
});
