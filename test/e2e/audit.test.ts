import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { runCli } from './support/cli.ts';
import { expectGoodLooks } from './support/looks.ts';
import { action, openView, toolRow } from './support/panel.ts';
import { serveShop } from './support/shop-app.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const SLIP = `name: 'cart.add', inputSchema: { type: 'object', requred: [] }`;

async function expectRules(panel, rules) {
  const rows = panel.locator('[data-rule]');
  await expect
    .poll(() => rows.evaluateAll((all) => all.map((row) => row.dataset.rule)))
    .toEqual(rules);
}

async function openFile(panel, button, name, text) {
  const chooser = panel.waitForEvent('filechooser');
  await panel.getByRole('button', { name: button, exact: true }).click();
  await (await chooser).setFiles({ name, mimeType: 'application/json', buffer: Buffer.from(text) });
}

const register = (page, fields) =>
  page.evaluate(`document.modelContext.registerTool({ execute() {}, ${fields} })`);

test('explains each finding, by keyboard, and follows the tools and the markup', async ({
  inspect,
}) => {
  const { page, panel } = await inspect(
    `${toolsHtml(SLIP)}<button data-agent-action="cart.add"></button>`,
  );
  const view = await openView(panel, 'Audit');
  await expectRules(panel, ['schema-unknown-keyword', 'action-without-name']);
  const details = view.getByRole('region', { name: 'Finding' });
  expect(await details.innerText()).toMatch(
    /Did you mean "required".*Why it matters.*How to fix it/s,
  );
  expect(await view.innerText()).toMatch(/Context: ≈\d+ tokens/);
  await expectGoodLooks(panel);

  await view.getByRole('listbox').press('ArrowDown');
  await register(page, `name: '<b>x', description: '<img src=x>'`).catch(() => {});
  await expectRules(panel, [
    'registration-refused',
    'schema-unknown-keyword',
    'action-without-name',
  ]);
  expect(await details.innerText()).toContain('No accessible name');

  await page.locator('button').evaluate((button) => (button.textContent = 'Add'));
  await expectRules(panel, ['registration-refused', 'schema-unknown-keyword']);

  await view.getByRole('button', { name: '2 errors' }).click();
  await view.getByRole('button', { name: 'Show all findings' }).click();
  await view.getByRole('listbox').press('End');
  await view.getByRole('listbox').press('Enter');
  await panel.getByRole('heading', { name: 'cart.add', exact: true }).waitFor();
});

test('highlights an element in a shadow root, and says when one is hidden', async ({ inspect }) => {
  const { page, panel } = await inspect(`${toolsHtml(`name: 'a'`)}<div style="height: 3000px"></div>
    <div><template shadowrootmode="open"><b onclick="">Buy</b></template></div><i hidden onclick="">Sell</i>`);
  const before = await page.content();
  const view = await openView(panel, 'Audit');
  await view.getByRole('option', { name: '<b onclick>' }).click();
  const isHighlighted = (b) =>
    getComputedStyle(b).outlineStyle === 'solid' && b.getBoundingClientRect().top < innerHeight;
  await expect.poll(() => page.locator('b').evaluate(isHighlighted)).toBe(true);
  expect(await page.content()).toBe(before);

  await view.getByRole('option', { name: '<i onclick>' }).click();
  await view.getByText('The element is hidden, or').waitFor();
});

test('saves the contract that the CLI prints, and shows drift from it', async ({
  inspect,
  site,
}) => {
  const url = site.page(
    `${toolsHtml(`name: 'a', scope: 'a:read'`)}<button data-agent-action="a">A</button>`,
  );
  const { page, panel } = await inspect(url);
  const view = await openView(panel, 'Audit');
  await view.getByRole('heading', { name: 'No findings' }).waitFor();
  await expectGoodLooks(panel);

  const download = panel.waitForEvent('download');
  await action(panel, 'audit.save').click();
  const saved = readFileSync(await (await download).path(), 'utf8');
  expect(JSON.parse(saved)).toEqual({
    ...JSON.parse((await runCli(['tools', url, '--json'])).stdout),
    routes: [{ path: new URL(url).pathname, tools: ['a'], actions: ['a'] }],
  });
  await view.getByText('no drift').waitFor();

  site.route(new URL(url).pathname, toolsHtml(`name: 'a', scope: 'a:write'`, `name: 'b'`));
  await page.reload();
  await view.getByText('3 changes, 2 breaking').waitFor();
  await expectGoodLooks(panel);

  await view.getByRole('button', { name: 'Stop comparing' }).click();
  await expectRules(panel, []);
  await openFile(panel, 'Compare', 'old.json', `\ufeff${saved}`);
  await expectRules(panel, Array(3).fill('contract-drift'));
  await openFile(panel, 'Compare', 'bad.json', '{\n  oops');
  await view.getByText('bad.json: Invalid JSON at line 2').waitFor();
  await view.getByText('3 changes, 2 breaking').waitFor();

  const contract = JSON.parse(saved);
  await openFile(
    panel,
    'Compare',
    'roles.json',
    JSON.stringify({ ...contract, roles: { admin: { routes: contract.routes } } }),
  );
  await view.getByText('roles.json').waitFor();
  await action(panel, 'audit.save').click();
  await view.getByText('cannot tell who is signed in').waitFor();
});

test('the contract outlasts the panel, and Save asks before it accepts a breaking change', async ({
  inspect,
  site,
  browser,
}) => {
  const { page, panel } = await inspect(site.route('/', toolsHtml(`name: 'a'`, `name: 'b'`)));
  await openView(panel, 'Audit');
  await action(panel, 'audit.save').click();
  await panel.getByText('no drift').waitFor();
  await browser.closePanel(panel);

  site.route('/', toolsHtml(`name: 'a'`));
  await page.reload();
  const second = await browser.openPanel(page);
  const view = await openView(second, 'Audit');
  await view.getByText('1 change, 1 breaking').waitFor();
  const downloads = [];
  second.on('download', (download) => downloads.push(download));
  await action(second, 'audit.save').click();
  expect(await second.getByRole('dialog').innerText()).toMatch(
    /1 breaking change.*b The tool was removed/s,
  );
  await expectGoodLooks(second);
  await action(second, 'dialog.cancel').click();
  await view.getByText('Save', { exact: true }).waitFor();
  await view.getByText('1 change, 1 breaking').waitFor();

  await action(second, 'audit.save').click();
  await action(second, 'dialog.confirm').click();
  await view.getByText('no drift').waitFor();
  await expect.poll(() => downloads.length).toBe(1);
  const { routes } = JSON.parse(readFileSync(await downloads[0].path(), 'utf8'));
  expect(routes).toEqual([{ path: '/', tools: ['a'] }]);
});

test("adds each route to the site's contract, and compares a page with its own", async ({
  inspect,
  site,
}) => {
  const shop = serveShop(site);
  const { page, panel } = await inspect(`${site.origin}/enter`);
  const view = await openView(panel, 'Audit');
  const save = async () => {
    const download = panel.waitForEvent('download');
    await action(panel, 'audit.save').click();
    const text = readFileSync(await (await download).path(), 'utf8');
    await view.getByText('no drift').waitFor();
    return text;
  };
  await save();

  await page.evaluate(`go('/account?token=0123456789abcdef')`);
  await view.getByText('1 route. Save adds this page.').waitFor();
  await view.getByText('2 changes, 0 breaking, 1 gap').waitFor();
  const saved = await save();
  expect(JSON.parse(saved).routes).toEqual([
    { path: '/', tools: ['open_product', 'search'] },
    { path: '/account', tools: ['delete_account', 'rename'] },
  ]);
  expect(await save()).toBe(saved);
  await view.getByText('2 routes. This page is /account').press('Enter');
  const routes = view.getByRole('region', { name: 'Routes of the contract' });
  expect(await routes.locator('[aria-current]').innerText()).toMatch(/^\/account\s+2 tools$/);
  await expectGoodLooks(panel);

  shop.places['/'] = ['search'];
  await page.goto(shop.url);
  await view.getByText('1 change, 1 breaking').waitFor();
  await view.getByRole('option', { name: 'no longer on this route' }).waitFor();
});

test('counts breaking changes whatever their severity, and keeps the preset', async ({
  inspect,
}) => {
  const { panel } = await inspect(toolsHtml(`name: 'a'`));
  const view = await openView(panel, 'Audit');
  await view.getByLabel('Preset').selectOption('strict');
  await openFile(panel, 'Open a config file', 'c.json', '{"rules":{"contract-drift":"info"}}');
  await view.getByText('sets 1 rule').waitFor();
  expect(await view.getByLabel('Preset').inputValue()).toBe('strict');

  await openFile(
    panel,
    'Compare',
    'evals.json',
    '[{"name":"Adds","messages":[],"expectedCall":null}]',
  );
  await view.getByText('evals.json: it holds eval cases, not tools').waitFor();
  await openFile(panel, 'Compare', 'tools.json', '[{"name":"b"}]');
  await view.getByText('2 changes, 1 breaking').waitFor();
});

test('guesses nothing about a page that was trusted but not reloaded', async ({
  browser,
  site,
}) => {
  const tool = {
    name: 'cart.show',
    description: 'Lists what is in the cart',
    inputSchema: { type: 'object', additionalProperties: false },
    sideEffect: 'read',
    scope: 'cart:read',
  };
  await browser.preapprove(`${site.origin}/*`);
  const page = await browser.openTab(site.page(toolsHtml(`...${JSON.stringify(tool)}`)));
  const panel = await browser.openPanel(page);
  await action(panel, 'site.trust').click();
  await toolRow(panel, 'cart.show').waitFor();
  const view = await openView(panel, 'Audit');
  await view.getByLabel('Preset').selectOption('strict');

  await action(panel, 'audit.save').click();
  await view
    .getByRole('alert')
    .getByText(/No contract was saved.*reloaded/)
    .waitFor();
  await openFile(panel, 'Compare', 'tools.json', JSON.stringify([tool]));
  await view.getByText('no change found, 2 gaps').waitFor();
  await expectRules(panel, []);
  await expectGoodLooks(panel);

  await action(panel, 'page.reload').click();
  await view.getByText('no drift').waitFor();
  await expectRules(panel, []);
});

test('waits for the tools that are still coming before it saves', async ({ inspect, site }) => {
  const held = new Promise((resolve) => site.route('/more.js', (_, response) => resolve(response)));
  const { page, panel } = await inspect(toolsHtml(`name: 'a'`));
  const view = await openView(panel, 'Audit');
  await view.getByRole('heading', { name: 'No findings' }).waitFor();
  await page.evaluate(`void fetch('/more.js').then((response) => response.text()).then(eval)`);
  const response = await held;

  const download = panel.waitForEvent('download');
  await action(panel, 'audit.save').click();
  await view.getByText('Saving…').waitFor();
  // The body follows its headers late, as from a slow server.
  response.flushHeaders();
  const script = `document.modelContext.registerTool({ name: 'b', description: 'B', execute() {} })`;
  setTimeout(() => response.end(script), 500);
  const { tools } = JSON.parse(readFileSync(await (await download).path(), 'utf8'));
  expect(tools.map(({ name }) => name)).toEqual(['a', 'b']);
});

test('remembers the preset and a config file', async ({ inspect, browser }) => {
  const { page, panel } = await inspect(toolsHtml(`name: 'a.b', sideEffect: 'read'`));
  const view = await openView(panel, 'Audit');
  await view.getByLabel('Preset').selectOption('strict');
  await expectRules(panel, ['schema-closed', 'scope-declared']);
  await openFile(
    panel,
    'Open a config file',
    'c.json',
    '{"preset":"strict","rules":{"schema-closed":"off"}}',
  );
  await expectRules(panel, ['scope-declared']);

  await browser.closePanel(panel);
  const again = await browser.openPanel(page);
  await openView(again, 'Audit');
  await expectRules(again, ['scope-declared']);
});

test('follows a navigation, the way back, and frames that come and go', async ({
  inspect,
  site,
}) => {
  const { page, panel } = await inspect(`${toolsHtml(`name: 'a'`)}<b onclick="">Buy</b>`);
  await openView(panel, 'Audit');
  await expectRules(panel, ['action-not-semantic']);
  await page.goto(site.page('<title>No tools</title>'));
  await expectRules(panel, ['no-tools']);
  await page.goBack({ waitUntil: 'commit' });
  await expectRules(panel, ['action-not-semantic']);

  const html = `<iframe src="${site.page(toolsHtml(`name: 'a'`))}"></iframe>`;
  await page.evaluate((frame) => (document.body.innerHTML = frame), html);
  await expectRules(panel, ['name-duplicate']);
  await page.evaluate(() => document.body.replaceChildren());
  await panel.getByRole('heading', { name: 'No findings' }).waitFor();
});

test('never reads a frame that is not trusted, and says so', async ({ inspect, otherSite }) => {
  const frame = otherSite.page('<b onclick="">Buy</b>');
  const { panel } = await inspect(
    `${toolsHtml(`name: 'a'`)}<iframe allow="tools" src="${frame}"></iframe>`,
  );
  const view = await openView(panel, 'Audit');
  await view.getByRole('region', { name: 'Gaps' }).getByText(otherSite.origin).waitFor();
  await view.getByRole('heading', { name: 'No findings' }).waitFor();

  await action(panel, 'audit.save').click();
  await view
    .getByRole('alert')
    .getByText(/No contract was saved.*not trusted/)
    .waitFor();
  await openFile(panel, 'Compare', 'tools.json', '[{"name": "b"}]');
  await view
    .getByRole('option', { name: 'or is in a part of the page that was not read' })
    .waitFor();
  await view.getByText('2 changes, 1 breaking, 1 gap').waitFor();
  await expectGoodLooks(panel);
});

test('keeps up with an endless pattern, and tools and markup that change every 10 ms', async ({
  inspect,
}) => {
  const endless = `name: 'a', inputSchema: { type: 'object', properties: {
    a: { description: 'A', pattern: '^(a+)+$', default: 'a'.repeat(60) + '!' } } }`;
  const { page, panel } = await inspect(`${toolsHtml(endless)}<p></p><script>
    let registration;
    setInterval(() => {
      registration?.abort();
      registration = new AbortController();
      const tool = { name: 'clock', description: 'Tells that the time is ' + Date.now(), execute() {} };
      document.modelContext.registerTool(tool, registration).catch(() => {});
      document.querySelector('p').textContent = Date.now();
    }, 10);
  </script>`);
  await openView(panel, 'Audit');
  await expectRules(panel, ['schema-value-invalid']);
  await register(page, `description: 'Adds a product to the cart', ${SLIP}`);
  await page.locator('p').evaluate((p) => p.setAttribute('onclick', ''));
  await expectRules(panel, [
    'schema-unknown-keyword',
    'action-not-semantic',
    'schema-value-invalid',
  ]);
});

test("marks a tool's row with its worst finding", async ({ inspect }) => {
  const { panel } = await inspect(
    toolsHtml(`${SLIP}, description: 'Adds'`, `name: 'b', description: 'B'`, `name: 'c'`),
  );
  await toolRow(panel, 'cart.add').getByRole('img', { name: 'Audit error' }).waitFor();
  await toolRow(panel, 'b').getByRole('img', { name: 'Audit warning' }).waitFor();
  expect(await toolRow(panel, 'c').getByRole('img', { name: 'Audit' }).count()).toBe(0);
});
