import { expect } from 'vitest';
import { expectGoodLooks } from './support/looks.ts';
import {
  action,
  expectOutcome,
  expectTools,
  runTool,
  selectTool,
  toolRow,
} from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const WHERE = toolsHtml(`name: 'where', execute: () => location.pathname`);

const register = (page, name) =>
  page.evaluate(async (name) => {
    window.controllers ??= {};
    const { signal } = (window.controllers[name] = new AbortController());
    await document.modelContext.registerTool({ name, description: name, execute() {} }, { signal });
  }, name);

test('shows a tool with its title, description, effect, origin, cost and schema', async ({
  inspect,
}) => {
  const { panel } = await inspect(
    toolsHtml(`name: 'pay', title: 'Pay now', description: 'Pays the bill', sideEffect: 'irreversible',
      scope: 'bill:write', inputSchema: { type: 'object', properties: { tip: { type: 'number' } } }`),
  );
  await selectTool(panel, 'pay');
  await panel.locator('.tool-header summary').first().click();
  await panel.getByRole('heading', { name: 'Input schema' }).waitFor();
  const text = await panel.locator('.tool-header').innerText();
  for (const part of ['Pay now', 'Pays the bill', 'irreversible', 'bill:write', 'tokens', 'tip']) {
    expect(text).toContain(part);
  }
  expect(text).toMatch(/page-1:\d+:\d+/);
  await expectGoodLooks(panel);
});

test('follows registration and removal, of forms too, sorted by name', async ({ inspect }) => {
  const { page, panel } = await inspect(toolsHtml(`name: 'middle'`));
  await register(page, 'zebra');
  await register(page, 'Apple');
  await expectTools(panel, ['Apple', 'middle', 'zebra']);

  await page.evaluate(() => {
    window.controllers.zebra.abort();
    const host = document.body.appendChild(document.createElement('div'));
    host.attachShadow({ mode: 'open' }).innerHTML =
      '<form toolname="book" tooldescription="Books">';
  });
  await expectTools(panel, ['Apple', 'book', 'middle']);
  await selectTool(panel, 'book');
  expect(await panel.locator('.tool-header').innerText()).toContain('declarative');

  await page.evaluate(() => document.querySelector('div').remove());
  await expectTools(panel, ['Apple', 'middle']);
});

test('filters, marks the match, and says when nothing matches', async ({ inspect }) => {
  const { panel } = await inspect(
    toolsHtml(`name: 'addItem'`, `name: 'b', description: 'One more item'`, `name: 'c'`),
  );
  await panel.getByLabel('Filter tools').fill('ITEM');
  await expectTools(panel, ['addItem', 'b']);
  expect(await panel.locator('mark').allInnerTexts()).toEqual(['Item', 'item']);
  await panel.getByLabel('Filter tools').fill('nothing');
  await panel.getByText('Nothing matches').waitFor();
});

test('follows navigation, and back and forward through the cache', async ({ inspect, site }) => {
  const { page, panel } = await inspect(
    `${toolsHtml(`name: 'first', execute: () => window.mark`)}`,
  );
  await expectTools(panel, ['first']);
  await page.evaluate(
    (url) => {
      window.mark = 'kept in the cache';
      location.href = url;
    },
    site.page(toolsHtml(`name: 'second'`)),
  );
  await expectTools(panel, ['second']);

  // Playwright cannot drive a page that has come out of that cache.
  await panel.evaluate(() => chrome.tabs.goBack());
  await expectTools(panel, ['first']);
  await runTool(panel, 'first');
  expect(await expectOutcome(panel, 'ok')).toContain('kept in the cache');
  await panel.evaluate(() => chrome.tabs.goForward());
  await expectTools(panel, ['second']);
});

test('runs an equal tool in the tab that is shown', async ({ inspect, site, browser }) => {
  const { page, panel } = await inspect(site.route('/one', WHERE));
  await runTool(panel, 'where');
  expect(await expectOutcome(panel, 'ok')).toContain('/one');

  await browser.openTab(site.route('/two', WHERE));
  await expectOutcome(panel, null);
  await runTool(panel, 'where');
  expect(await expectOutcome(panel, 'ok')).toContain('/two');

  await page.bringToFront();
  await expect.poll(() => expectOutcome(panel, 'ok')).toContain('/one');
});

test('keeps frames apart, through a reload and a removal', async ({ inspect, site }) => {
  const inner = site.route('/inner', WHERE);
  const { page, panel } = await inspect(
    site.route('/outer', `${WHERE}<iframe src="${inner}"></iframe>`),
  );
  await expectTools(panel, ['where', 'where']);
  await expectGoodLooks(panel);
  await toolRow(panel, 'where').last().click();

  const next = site.route('/next', WHERE);
  await page.evaluate((url) => (document.querySelector('iframe').src = url), next);
  await panel.getByText(`Frame · ${next}`).waitFor();
  await action(panel, 'tool.run').click();
  expect(await expectOutcome(panel, 'ok')).toContain('/next');

  await page.evaluate(() => document.querySelector('iframe').remove());
  await expectTools(panel, ['where']);
});

test('lists a frame that loads late, and one without an address', async ({ inspect, site }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const slow = site.route('/slow', (_, response) =>
    held.then(() => response.setHeader('content-type', 'text/html').end(toolsHtml(`name: 'slow'`))),
  );
  const { page, panel } = await inspect(toolsHtml(`name: 'top'`));
  await page.evaluate(
    ([src, srcdoc]) => {
      const frame = () => document.createElement('iframe');
      document.body.append(Object.assign(frame(), { src }), Object.assign(frame(), { srcdoc }));
    },
    [slow, toolsHtml(`name: 'inline'`)],
  );
  await expectTools(panel, ['top', 'inline']);
  release();
  await expect.poll(() => action(panel, 'tool.select').count()).toBe(3);
  await runTool(panel, 'slow');
  await expectOutcome(panel, 'ok');
});

test('says that the earlier handler still runs after a hot reload', async ({ inspect }) => {
  const tool = (answer) => `name: 'save', execute: () => '${answer}'`;
  const { panel } = await inspect(toolsHtml(tool('old'), tool('new'), `name: 'has space'`));
  await panel.getByText(/Duplicate tool name.*earlier handler still runs.*abort/).waitFor();
  await panel.getByText(/Registering has space was refused. InvalidStateError/).waitFor();
  await runTool(panel, 'save');
  expect(await expectOutcome(panel, 'ok')).toContain('old');
  await expectGoodLooks(panel);
});

test("takes StrictMode's register, abort, register as no fault", async ({ inspect }) => {
  const { page, panel } = await inspect(`<script>
    let controller;
    function mount() {
      controller?.abort();
      controller = new AbortController();
      const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
      const tool = { name: 'save', description: 'Saves', inputSchema, execute: (input) => input };
      return document.modelContext.registerTool(tool, { signal: controller.signal });
    }
    mount();
  </script>`);
  await selectTool(panel, 'save');
  await panel.locator('[name="/text"]').fill('half typed');
  await page.evaluate(() => Promise.allSettled([window.mount(), window.mount()]));
  // The browser's events for these must not hide the one for a form.
  await page.evaluate(
    () => (document.body.innerHTML = '<form toolname="form" tooldescription="d">'),
  );
  await expectTools(panel, ['form', 'save']);
  await action(panel, 'tool.run').click();
  expect(await expectOutcome(panel, 'ok')).toContain('half typed');
  expect(await panel.getByText('was refused').count()).toBe(0);
});

test('works by keyboard alone', async ({ inspect }) => {
  const schema = `inputSchema: { type: 'object', properties: { text: { type: 'string' } } }`;
  const { panel } = await inspect(
    toolsHtml(`name: 'a'`, `name: 'b', ${schema}, execute: (input) => input`),
  );
  await panel.getByRole('listbox', { name: 'Tools' }).focus();
  await panel.keyboard.press('ArrowDown');
  await panel.keyboard.press('ArrowDown');
  await panel.locator('[name="/text"]').waitFor();
  await panel.keyboard.press('Enter');
  await panel.keyboard.type('typed');
  await panel.keyboard.press('Control+Enter');
  expect(await expectOutcome(panel, 'ok')).toContain('typed');

  await panel.getByRole('tab', { name: 'Tools' }).focus();
  await panel.keyboard.press('ArrowLeft');
  await panel.getByRole('tab', { name: 'Evals', selected: true }).waitFor();
});

test('saves the tools as JSON', async ({ inspect, site }) => {
  const { panel } = await inspect(
    `${toolsHtml(`name: 'a', scope: 's'`)}<button data-agent-action="a">A</button>`,
  );
  await panel.evaluate(() => {
    const create = URL.createObjectURL.bind(URL);
    window.saved = new Promise(
      (resolve) => (URL.createObjectURL = (blob) => (resolve(blob.text()), create(blob))),
    );
    HTMLAnchorElement.prototype.click = () => {};
  });
  await panel.getByRole('button', { name: 'Save tools as JSON' }).click();
  expect(JSON.parse(await panel.evaluate(() => window.saved))).toMatchObject({
    version: 1,
    tools: [{ name: 'a', scope: 's', source: 'imperative', origin: site.origin }],
    actions: ['a'],
  });
});

test('leaving a page while its tools are being read does not crash the browser', async ({
  inspect,
  browser,
  site,
}) => {
  // Each of these events makes the probe read the list again.
  const restless = `<script>
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      document.modelContext.dispatchEvent(new Event('toolchange'));
      port2.postMessage(0);
    };
    port2.postMessage(0);
  </script>`;
  const urlOf = (name) => site.page(toolsHtml(`name: '${name}'`) + restless);
  await browser.trust(site.origin.replace('127.0.0.1', 'localhost'));
  const { page, panel } = await inspect(urlOf('first'));
  for (const [index, host] of ['127.0.0.1', 'localhost', '127.0.0.1', '127.0.0.1'].entries()) {
    await page.goto(urlOf(`tool${index}`).replace('127.0.0.1', host));
    await expectTools(panel, [`tool${index}`]);
  }

  await panel.evaluate(() => chrome.tabs.goBack());
  await runTool(panel, 'tool2');
  await expectOutcome(panel, 'ok');
});
