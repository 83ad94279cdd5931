// The library, in this process. test/e2e/consumer.test.ts proves it from the packed package.
import { chromium } from 'playwright-core';
import { test as base, expect, onTestFinished } from 'vitest';
import { attach, open } from '../../src/node/index.ts';
import { runCli } from './support/cli.ts';
import { OFFLINE } from './support/browser.ts';
import { ADD, startSite, toolsHtml } from './support/site.ts';

const test = base.extend({
  site: async ({}, provide) => {
    const site = await startSite();
    await provide(site);
    site.close();
  },
  /** A browser as a team's own Playwright suite launches it. */
  context: [
    async ({}, provide) => {
      const args = ['--enable-features=WebMCP', OFFLINE];
      const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args });
      await provide(await browser.newContext());
      await browser.close();
    },
    { scope: 'file' },
  ],
});

const namesOf = async (session) => (await session.tools()).map(({ name }) => name);
const SHOP = toolsHtml(
  `name: 'echo', sideEffect: 'read', execute: (input) => input, inputSchema: { type: 'object', properties: { n: { type: 'integer' } } }`,
  `name: 'fail', execute() { throw new RangeError('no'); }`,
);

test('an open session gives what the commands print, and two live side by side', async ({
  site,
}) => {
  const url = site.page(SHOP);
  const listeners = () => ['SIGINT', 'SIGTERM'].map((name) => process.listenerCount(name));
  const before = listeners();
  const [one, other, printed] = await Promise.all([
    open(url),
    open(site.page(toolsHtml(`name: 'other'`))),
    runCli(['tools', url, '--json']),
  ]);
  onTestFinished(() => Promise.all([one.close(), other.close()]));
  expect(listeners()).toEqual(before);

  const contract = JSON.parse(printed.stdout);
  expect(await one.tools()).toStrictEqual(contract.tools);
  expect(await one.call('echo', { n: 1 })).toMatchObject({
    outcome: 'ok',
    result: { n: 1 },
    sent: true,
  });
  expect(await one.call('echo', { n: 'x' })).toMatchObject({ outcome: 'invalid' });
  expect(await one.call('echo', { n: 'x' }, { validate: false })).toMatchObject({ outcome: 'ok' });
  expect(await one.call('fail')).toMatchObject({ outcome: 'threw', error: { name: 'RangeError' } });
  await expect(one.call('ecko')).rejects.toThrow('Did you mean "echo"?');

  expect((await one.lint({ against: contract })).findings.map(({ rule }) => rule)).not.toContain(
    'contract-drift',
  );
  await expect(one.lint({ preset: 'strikt' })).rejects.toThrow('"preset" must be one of');
  await one.goto(new URL(site.page(toolsHtml(`name: 'echo'`))).pathname);
  expect((await one.lint({ against: contract })).findings).toContainEqual(
    expect.objectContaining({ rule: 'contract-drift', severity: 'error', tool: 'fail' }),
  );
  await expect(one.goto('http://other.test/')).rejects.toThrow('not on a trusted origin');

  await Promise.all([one.close(), one.close()]);
  await expect(one.tools()).rejects.toThrow('closed');
  expect(await namesOf(other)).toEqual(['other']);
});

test('a signal stops a load that would never end', async ({ site }) => {
  const controller = new AbortController();
  const url = site.route('/never', () => controller.abort(new Error('Enough')));
  await expect(open(url, { signal: controller.signal })).rejects.toThrow('Enough');
});

test('a tab closes even while its next document is arriving', async ({ site }) => {
  let onReload = () => {};
  const html = toolsHtml(`name: 'reload', execute: () => void setTimeout(() => location.reload())`);
  const session = await open(
    site.route('/', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/html' }).end(html, onReload);
    }),
  );
  onTestFinished(() => session.close());
  // Chromium forgets about half of such requests.
  for (let round = 0; round < 5; round++) {
    const tab = await session.fork();
    const reloading = new Promise((resolve) => (onReload = resolve));
    const calling = tab.call('reload');
    await reloading;
    await tab.close();
    expect(tab.host.frames()).toEqual([]);
    await calling;
  }
});

test('attaches before a page loads, and follows the caller', async ({ context, site }) => {
  const page = await context.newPage();
  const session = await attach(page);
  expect(await session.tools()).toEqual([]);
  await page.goto(site.page(SHOP));
  expect(await session.tools()).toMatchObject([
    { name: 'echo', sideEffect: 'read' },
    { name: 'fail' },
  ]);
  await page.goto(site.page(toolsHtml(`name: 'next', execute: () => 'done'`)));
  expect(await session.call('next')).toMatchObject({ result: 'done' });
  await session.close();
  await page.close();
});

test('attaches to a page that has loaded, and says what only a reload can tell', async ({
  context,
  site,
}) => {
  const page = await context.newPage();
  await page.goto(site.page(SHOP));
  const session = await attach(page);
  expect(await session.call('echo', { n: 2 })).toMatchObject({ outcome: 'ok', result: { n: 2 } });
  expect((await session.lint()).gaps).toEqual([
    { message: expect.stringContaining('is reloaded') },
  ]);
  await page.reload();
  expect((await session.lint()).gaps).toEqual([]);
  await session.close();
  await page.close();
});

test("leaves the caller's page, other tabs and other sessions as they were", async ({
  context,
  site,
}) => {
  const url = site.page(
    `<script>${ADD} add('one'); var isProbed = fetch.toString() !== 'function fetch() { [native code] }';</script>`,
  );
  const [page, bystander] = [await context.newPage(), await context.newPage()];
  await page.goto(url);
  const globals = () =>
    page.evaluate(`Object.keys(window).filter((name) => /toolscope/i.test(name))`);
  const [first, second] = [await attach(page), await attach(page)];
  await bystander.goto(url);
  expect(await bystander.evaluate('isProbed')).toBe(false);

  await first.close();
  await page.evaluate(`add('two')`);
  expect(await namesOf(second)).toEqual(['one', 'two']);
  await second.close();
  expect([page.isClosed(), bystander.isClosed(), await globals()]).toEqual([false, false, []]);
  await page.reload();
  expect([await page.evaluate('isProbed'), await globals()]).toEqual([false, []]);
  await Promise.all([page.close(), bystander.close()]);
});

test('says what attach and open take', async () => {
  await expect(attach('http://localhost')).rejects.toThrow('takes a Playwright page');
  await expect(open({})).rejects.toThrow('Name a target');
});
