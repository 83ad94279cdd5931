import { expect } from 'vitest';
import { runCli } from './support/cli.ts';
import { expectGoodLooks } from './support/looks.ts';
import { action, expectOutcome, expectTools, runTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

test('a page without tools gets a snippet that works', async ({ inspect }) => {
  const { page, panel } = await inspect('<p>Nothing here</p>');
  await panel.getByText('No tools yet').waitFor();
  await expectGoodLooks(panel);
  await page.evaluate(await panel.locator('pre').innerText());
  await runTool(panel, 'greet', { '/name': 'World' });
  expect(await expectOutcome(panel, 'ok')).toContain('Hello, World!');
});

test('a page that uses the removed API is told so, with its errors', async ({ inspect, site }) => {
  const url = site.page('<script>navigator.modelContext.registerTool({})</script>');
  const { panel } = await inspect(url);
  await panel.getByText('navigator.modelContext, which Chrome has removed').waitFor();
  await panel.getByText(/Uncaught TypeError/).waitFor();
  await expectGoodLooks(panel);
  const { stdout } = await runCli(['tools', url]);
  expect(stdout).toMatch(/^No tools\. The page uses navigator\.modelContext[^]*Uncaught TypeError/);
});

test('an insecure page says so', async ({ inspect, site }) => {
  const { panel } = await inspect(site.page('<p>Plain HTTP</p>').replace('127.0.0.1', 'shop.test'));
  expect(await panel.getByRole('tabpanel').filter({ hasText: 'not secure' }).innerText()).toContain(
    'HTTPS',
  );
});

test.for(['chrome://version', 'about:blank'])(
  '%s is closed to extensions',
  async (url, { browser }) => {
    const panel = await browser.openPanel(await browser.openTab(url));
    await panel.getByText('Extensions cannot read this page').waitFor();
    await expectGoodLooks(panel);
  },
);

test('a page that fails to load says so, and recovers', async ({ inspect, site }) => {
  const url = site.route('/flaky', toolsHtml(`name: 'back'`));
  const { page, panel } = await inspect(url);
  await expectTools(panel, ['back']);
  site.route('/flaky', (request) => request.destroy());
  await page.reload().catch(() => {});
  await panel.getByText('This page failed to load').waitFor();

  site.route('/flaky', toolsHtml(`name: 'back'`));
  await action(panel, 'page.reload').click();
  await expectTools(panel, ['back']);
});

test('a page whose policy forbids tools says so', async ({ inspect, site }) => {
  const headers = { 'content-type': 'text/html', 'permissions-policy': 'tools=()' };
  const url = site.route('/', (_, response) =>
    response.writeHead(200, headers).end('<p>Closed</p>'),
  );
  const { panel } = await inspect(url);
  expect(
    await panel.getByRole('tabpanel').filter({ hasText: 'not allowed to offer' }).innerText(),
  ).toContain('Permissions-Policy');
});
