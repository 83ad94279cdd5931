import { expect } from 'vitest';
import {
  action,
  expectOutcome,
  expectTools,
  openView,
  runTool,
  selectTool,
  toolRow,
} from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const TEXT = `inputSchema: { type: 'object', properties: { text: { type: 'string' } } }`;
const HELD = `name: 'held', ${TEXT}, execute: (input) => new Promise((done) => (window.release = () => done(input)))`;

async function startHeldCall(inspect) {
  const { page, panel } = await inspect(toolsHtml(HELD));
  await runTool(panel, 'held', { '/text': 'my draft' });
  await page.waitForFunction('window.release');
  return { page, panel };
}

async function expectLogged(panel, outcome) {
  const log = await openView(panel, 'Log');
  await expect
    .poll(() => log.getByRole('listbox').getByRole('option').allInnerTexts())
    .toEqual([expect.stringContaining(outcome)]);
  await openView(panel, 'Tools');
}

const draftOf = (panel) => panel.locator('[name="/text"]').inputValue();

test('tools that change every 10 ms starve neither the list nor a draft', async ({ inspect }) => {
  const { page, panel } =
    await inspect(`${toolsHtml(`name: 'steady', ${TEXT}, execute: (input) => input`)}<script>
    var round = 0, controller;
    var churn = setInterval(() => {
      controller?.abort();
      controller = new AbortController();
      const tool = { name: 'z' + ++round, description: 'd', execute() {} };
      document.modelContext.registerTool(tool, controller).catch(() => {});
    }, 10);
  </script>`);
  await selectTool(panel, 'steady');
  await panel.locator('[name="/text"]').pressSequentially('typed meanwhile');
  await action(panel, 'tool.run').click();
  expect(await expectOutcome(panel, 'ok')).toContain('typed meanwhile');
  const last = await page.evaluate('clearInterval(churn), round');
  await expectTools(panel, ['steady', `z${last}`]);
  await expectLogged(panel, 'ok');
});

test('a page stuck in a loop times out, and leaves the panel usable', async ({
  inspect,
  browser,
}) => {
  const { page, panel } = await inspect(
    toolsHtml(`name: 'spin', ${TEXT}, execute() { for (;;); }`),
  );
  const session = await browser.context.newCDPSession(page);
  await openView(panel, 'Settings');
  await panel.getByLabel('Time limit of a call').fill('1');
  await openView(panel, 'Tools');
  await runTool(panel, 'spin', { '/text': 'my draft' });
  expect(await expectOutcome(panel, 'timeout')).toContain('No answer');
  await expectTools(panel, ['spin']);
  await expectLogged(panel, 'timeout');

  await browser.closePanel(panel);
  const reopened = await browser.openPanel(page);
  await reopened.getByText('Waiting for the page').waitFor();
  await session.send('Runtime.terminateExecution');
  await selectTool(reopened, 'spin');
  await expect.poll(() => draftOf(reopened)).toBe('my draft');
});

test('a tab that crashes mid-call', async ({ inspect, browser }) => {
  const { page, panel } = await startHeldCall(inspect);
  (await browser.context.newCDPSession(page)).send('Page.crash').catch(() => {});
  await expectOutcome(panel, 'gone');
  await panel.getByText('failed to load, or crashed').waitFor();
  await expectLogged(panel, 'gone');

  await action(panel, 'page.reload').click();
  await expectTools(panel, ['held']);
  expect(await draftOf(panel)).toBe('my draft');
});

test('a tab that closes mid-call', async ({ inspect, browser }) => {
  const { page, panel } = await startHeldCall(inspect);
  const url = page.url();
  await page.close();
  await expectTools(panel, []);
  await expectLogged(panel, 'gone');
  await browser.openTab(url);
  await selectTool(panel, 'held');
  expect(await draftOf(panel)).toBe('my draft');
});

test('the service worker stopped mid-call', async ({ inspect, browser, site }) => {
  const { page, panel } = await startHeldCall(inspect);
  const session = await browser.context.newCDPSession(panel);
  const workers = () =>
    panel.evaluate(() => chrome.runtime.getContexts({ contextTypes: ['BACKGROUND'] }));
  await session.send('ServiceWorker.enable');
  await expect
    .poll(async () => (await session.send('ServiceWorker.stopAllWorkers'), workers()))
    .toEqual([]);

  await page.evaluate('release()');
  expect(await expectOutcome(panel, 'ok')).toContain('my draft');
  await expectLogged(panel, 'ok');
  await page.goto(site.page(toolsHtml(`name: 'next'`)));
  await expectTools(panel, ['next']);
});

test('two windows, each with its own panel, share one log', async ({ inspect, browser, site }) => {
  const { panel } = await inspect(toolsHtml(`name: 'left'`));
  const opened = browser.context.waitForEvent('page');
  await panel.evaluate(
    (url) => chrome.windows.create({ url }),
    site.page(toolsHtml(`name: 'right'`)),
  );
  const page = await opened;
  await page.waitForURL(/page-2/);
  const second = await browser.openPanel(page);

  await runTool(second, 'right');
  await expectOutcome(second, 'ok');
  await expectTools(panel, ['left']);
  await runTool(panel, 'left');
  await expectOutcome(panel, 'ok');
  await expectTools(second, ['right']);
  for (const each of [panel, second]) {
    const log = await openView(each, 'Log');
    await expect.poll(() => log.getByRole('listbox').getByRole('option').count()).toBe(2);
  }
});

test('a probe of another release asks for a reload', async ({ inspect }) => {
  const { page, panel } = await inspect(toolsHtml(`name: 'old'`));
  await toolRow(panel, 'old').waitFor();
  await page.evaluate(() => {
    const detail = `=${JSON.stringify({ type: 'hello', protocol: 0 })}`;
    performance.dispatchEvent(new CustomEvent('toolscope:from-probe', { detail }));
  });
  await panel.getByText('Toolscope was updated').waitFor();
  await action(panel, 'page.reload').click();
  await expectTools(panel, ['old']);
});

test('the extension reloaded under an open page', async ({ inspect, browser }) => {
  const { page, panel } = await startHeldCall(inspect);
  await page.evaluate('release()');
  await expectOutcome(panel, 'ok');
  await expectLogged(panel, 'ok');
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));

  await browser.reloadExtension();
  await page.evaluate(() =>
    document.modelContext.registerTool({ name: 'later', description: 'd', execute() {} }),
  );
  const reopened = await browser.openPanel(page);
  await expectTools(reopened, ['held', 'later']);
  await selectTool(reopened, 'held');
  await expect.poll(() => draftOf(reopened)).toBe('my draft');
  await expectLogged(reopened, 'ok');
  await runTool(reopened, 'later');
  await expectOutcome(reopened, 'ok');
  expect(errors).toEqual([]);
});
