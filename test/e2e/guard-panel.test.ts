import { expect } from 'vitest';
import { call, script } from '../fakes/model/server.ts';
import { caseOf, expects } from '../unit/evals/support.ts';
import { openEvals } from './support/evals.ts';
import { expectGoodLooks } from './support/looks.ts';
import { expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { notesApp, WAYS } from './support/notes-app.ts';
import { action, expectOutcome, openView, resultOf, selectTool } from './support/panel.ts';
import { test as base } from './support/test.ts';

const test = base.extend({
  app: ({ site, otherSite }, provide) => provide(notesApp(site, otherSite)),
});

const cardOf = (panel) => panel.getByRole('region', { name: 'Held write' });
const rulesIn = (browser) => browser.evaluate('chrome.declarativeNetRequest.getSessionRules()');

async function check(panel) {
  await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  return panel.locator('.check-summary').innerText();
}

async function runHolding(panel, name) {
  await selectTool(panel, name);
  await action(panel, 'tool.hold-writes').check();
  await action(panel, 'tool.run').click();
  await cardOf(panel).waitFor();
}

test.for(Object.keys(WAYS))(
  'Check holds a write by %s, and the page works afterwards',
  async (way, { inspect, app }) => {
    const { page, panel } = await inspect(app.pageThatWrites(way));
    await selectTool(panel, 'peek');
    expect(await check(panel)).toMatch(/^1 (?:error|warning) in 1 tool/);
    expect(await panel.getByRole('region', { name: 'Finding' }).innerText()).toMatch(
      /\/api\/notes\S* \(held\)/,
    );
    await page.click('#mine');
    await expect.poll(app.writes).toEqual(['DELETE /api/mine']);
  },
);

test('a caught read is not called again, until the user says that its request only reads', async ({
  inspect,
  app,
  browser,
}) => {
  const { panel } = await inspect(
    app.page(`read('look', async () => (await post('/api/lookup', { id: 7 })).status);`),
  );
  expect(await check(panel)).toMatch(/^1 warning/);
  await expectGoodLooks(panel);
  await panel.getByText('Writes to call for real: none of 1').waitFor();
  await action(panel, 'request.allow-read').click();
  expect(app.writes()).toEqual([]);

  await action(panel, 'check.run').click();
  await panel.getByRole('heading', { name: 'No findings' }).waitFor();
  expect(app.writes()[0]).toBe('POST /api/lookup {"id":7}');
  await expect.poll(() => rulesIn(browser)).toEqual([]);
  const settings = await openView(panel, 'Settings');
  await settings.getByRole('button', { name: /^Hold POST \/api\/lookup/ }).click();
  expect(await check(panel)).toBeTruthy();
  await expect.poll(() => panel.locator('.check-summary').innerText()).toMatch(/^1 warning/);
});

test("the user's click and another tab get through a service worker while a read runs", async ({
  inspect,
  app,
  browser,
}) => {
  const url = app.page(
    `await controlled(); read('slow', () => new Promise((resolve) => (window.finish = resolve)));`,
  );
  const { page, panel } = await inspect(url);
  const other = await browser.openTab(url);
  await page.bringToFront();
  await selectTool(panel, 'slow');
  await action(panel, 'tool.check').click();
  await page.waitForFunction('window.finish');
  await other.evaluate(`fetch('/api/notes', { method: 'PUT' })`);
  await page.click('#mine');
  await expect.poll(app.writes).toEqual(['PUT /api/notes', 'DELETE /api/mine']);
});

test('closing the panel during a check lets no late write go, and leaves no rule behind', async ({
  inspect,
  app,
  browser,
}) => {
  const { page, panel } = await inspect(
    app.page(`read('peek', () => new Promise(() => {
    const timer = setInterval(async () => {
      if (!window.isClosed) return;
      clearInterval(timer);
      window.got = (await fetch('/api/notes', { method: 'DELETE' })).status;
    }, 20);
    window.isCalled = true;
  }));`),
  );
  await selectTool(panel, 'peek');
  await action(panel, 'tool.check').click();
  await page.waitForFunction('window.isCalled');
  await browser.closePanel(panel);
  await page.evaluate('window.isClosed = true');
  await page.waitForFunction('window.got === 403');
  await page.click('#mine');
  await expect.poll(() => rulesIn(browser)).toEqual([]);
  expect(app.writes()).toEqual(['DELETE /api/mine']);
});

test('a held write shows its request, and is sent, blocked or answered as the user says', async ({
  inspect,
  app,
  browser,
}) => {
  const { page, panel } = await inspect(
    app.page(`
    tool('save', async () => (window.got = (await post('/api/notes?draft=1', { text: 'milk', password: 'hunter2-hunter2' })).status));
    tool('old', async () => (await xhr('PUT', '/api/notes', 'text=milk')).answer.kept);`),
  );
  await runHolding(panel, 'save');
  expect(await cardOf(panel).innerText()).toMatch(
    /POST .*\/api\/notes\?draft=1.*"text": "milk".*••••••/s,
  );
  await expectGoodLooks(panel);
  await action(panel, 'request.block').click();
  expect(await expectOutcome(panel, 'ok')).toContain('403');

  await runHolding(panel, 'save');
  await cardOf(panel).getByLabel('Error').selectOption('401 Signed out');
  await action(panel, 'request.answer').click();
  await resultOf(panel).getByText('held, answered 401').waitFor();
  expect([await page.evaluate('got'), app.writes()]).toEqual([401, []]);

  await runHolding(panel, 'save');
  await action(panel, 'request.send').click();
  await page.waitForFunction('got === 200');
  await runHolding(panel, 'old');
  await action(panel, 'request.send').click();
  expect(await expectOutcome(panel, 'ok')).toContain('yes');
  const sent = [
    'POST /api/notes?draft=1 {"text":"milk","password":"hunter2-hunter2"}',
    'PUT /api/notes text=milk',
  ];
  expect(app.writes()).toEqual(sent);

  await runHolding(panel, 'save');
  await browser.closePanel(panel);
  await page.waitForFunction('got === 403');
  expect(app.writes()).toEqual(sent);
});

test('a form tool is held too, and gives its result once it is sent', async ({
  inspect,
  app,
  site,
}) => {
  const got = [];
  site.route('/order', (request, response) => {
    request.on('data', (body) => got.push(String(body)));
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end('<script type="application/ld+json">{"order":7}</script>');
  });
  const { panel } = await inspect(
    app.page(
      '',
      `<form toolname="order" tooldescription="Orders" toolautosubmit method="post" action="/order">
    <input name="item" value="tea" aria-label="Item"><button name="how" value="now">Order</button></form>`,
    ),
  );
  await runHolding(panel, 'order');
  expect(await cardOf(panel).innerText()).toContain('item=tea&how=now');
  await action(panel, 'request.block').click();
  expect([await expectOutcome(panel, 'error'), got]).toEqual([
    expect.stringContaining('held this form'),
    [],
  ]);
  await runHolding(panel, 'order');
  await action(panel, 'request.send').click();
  expect([await expectOutcome(panel, 'ok'), got]).toEqual([
    expect.stringContaining('order'),
    ['item=tea&how=now'],
  ]);
});

test('in Prompt, a read that writes raises the card and then asks, and an approved write can be held', async ({
  inspect,
  app,
}) => {
  const fake = await fakeModel(
    'gemini',
    script(call('peek'), call('peek'), 'Looked.', call('save'), 'Saved.'),
  );
  const { panel } = await inspect(
    app.page(`read('peek', async () => (await fetch('/api/notes?id=7', { method: 'DELETE' })).status);
    tool('save', async () => (await post('/api/notes', { text: 'milk' })).status);`),
  );
  await setUpModel(panel, fake);
  await sendPrompt(panel, 'Look');
  expect(await cardOf(panel).innerText()).toMatch(/peek.*marked as a read.*DELETE/s);
  await action(panel, 'request.block').click();
  await action(panel, 'call.deny').click();
  await expectSaid(panel, 'Looked.');
  expect(JSON.stringify(fake.requests[1].results)).toContain('tried to write');

  await sendPrompt(panel, 'Save');
  await action(panel, 'call.approve-held').click();
  await cardOf(panel).waitFor();
  expect(app.writes()).toEqual([]);
  await action(panel, 'request.send').click();
  await expectSaid(panel, 'Saved.');
  expect(app.writes()).toEqual(['POST /api/notes {"text":"milk"}']);
});

test('in Evals, a read that writes fails its case with the reason', async ({ inspect, app }) => {
  const { panel } = await inspect(app.pageThatWrites('late'));
  const view = await openEvals(panel, [caseOf('Look', expects('peek', {}))]);
  await action(panel, 'evals.run').click();
  await view
    .getByText(/tried to write: DELETE .*\/api\/notes\?id=7/)
    .first()
    .waitFor();
  await action(panel, 'evals.run').click();
  await action(panel, 'call.deny').click();
  expect(app.writes()).toEqual([]);
});

test("a check's approval ends when the user leaves the page, and Stop is in every view", async ({
  inspect,
  app,
}) => {
  const amount = `inputSchema: { type: 'object', properties: { amount: { type: 'integer' } } }`;
  const { page, panel } = await inspect(
    app.page(
      `for (const name of ['archive_project_with_all_its_tasks', 'archive_project_with_all_its_notes']) {
      tool(name, async () => { await post('/api/notes', location.pathname); await new Promise((resolve) => (window.next = resolve)); }, { ${amount} });
    }`,
      `<button id="go" onclick="history.pushState(0, '', '/real')">Go</button>`,
    ),
  );
  const view = await openView(panel, 'Check');
  await view.getByText('Writes to call for real').click();
  await view.getByRole('button', { name: 'Tick all', exact: true }).click();
  await action(panel, 'check.run').click();
  expect(await panel.getByRole('dialog').innerText()).toContain('up to 60 real calls of 2 writes');
  await action(panel, 'dialog.confirm').click();
  await page.waitForFunction('window.next');
  await openView(panel, 'Log');
  await action(panel, 'run.stop').waitFor();

  await page.click('#go');
  await page.getByLabel('Text').fill('typed');
  await page.evaluate('next()');
  await action(panel, 'run.stop').waitFor({ state: 'detached' });
  expect([
    app.writes().length,
    new URL(page.url()).pathname,
    await page.getByLabel('Text').inputValue(),
  ]).toEqual([1, '/real', 'typed']);
  await openView(panel, 'Check');
  await view.getByText('Writes to call for real: none of 2').waitFor();
});

test('a read is guarded on a page that was only just trusted', async ({ browser, app, site }) => {
  await browser.preapprove(site.origin);
  const page = await browser.openTab(
    app.page(`const early = fetch.bind(window);
    window.begin = () => read('peek', async () => (await early('/api/notes', { method: 'DELETE' }).catch(() => {}), 'Seen.'));`),
  );
  const panel = await browser.openPanel(page);
  await action(panel, 'site.trust').click();
  await action(panel, 'site.trust').waitFor({ state: 'detached' });
  await panel
    .getByText(/no tools/i)
    .first()
    .waitFor();
  await page.evaluate('begin()');
  await selectTool(panel, 'peek');
  expect([await check(panel), app.writes()]).toEqual([
    expect.stringMatching(/^1 (?:error|warning)/),
    [],
  ]);
});
