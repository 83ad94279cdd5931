// From a task that is done once in the page to a tool that does it, in the real side panel.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { findChrome } from '../../src/node/browser/find-chrome.ts';
import { startHelpdesk } from '../apps/helpdesk/server.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { BEARER, CSRF, startClub } from './support/club-app.ts';
import { button, savedText } from './support/evals.ts';
import { kitApp } from './support/kit-app.ts';
import { expectGoodLooks } from './support/looks.ts';
import { fakeModel, setUpModel } from './support/model.ts';
import {
  action,
  downloaded,
  expectOutcome,
  expectTools,
  openView,
  toolRow,
} from './support/panel.ts';
import { test } from './support/test.ts';

async function record(panel, task, { holds = false } = {}) {
  if (!(await action(panel, 'record.start').count())) await action(panel, 'record.open').click();
  await panel.getByLabel('Hold writes').setChecked(holds);
  await action(panel, 'record.start').click();
  await action(panel, 'record.stop').waitFor();
  await task();
  await action(panel, 'record.stop').click();
  await action(panel, 'record.start').waitFor();
}

const comparisonOf = (panel) => panel.getByRole('region', { name: 'Comparison' }).innerText();

async function expectSame(panel) {
  await action(panel, 'record.try').click();
  expect(await comparisonOf(panel)).toMatch(
    /^the same.*sends what the UI sends. The server got no write.\s+The UI/s,
  );
}

/** Runs the draft for real, from its form. */
async function runWith(panel, fields) {
  await action(panel, 'record.open-in-form').click();
  for (const [name, value] of Object.entries(fields))
    await panel.locator(`[name="/${name}"]`).fill(value);
  await action(panel, 'tool.run').click();
  await expectOutcome(panel, 'ok');
}

async function expectPasses(url, ...flags) {
  for (const command of ['lint', 'check']) {
    const { findings, verdict } = JSON.parse(
      (await runCli([command, url, '--format', 'json', ...flags])).stdout,
    );
    expect([verdict, findings.filter(({ severity }) => severity !== 'info')]).toEqual(['pass', []]);
  }
}

test('the helpdesk without tools gets its first ones', async ({ inspect, browser }) => {
  const app = await startHelpdesk();
  onTestFinished(() => app.close());
  app.bugs.add('no-tools');
  await browser.context.addCookies(app.storageState('admin').cookies);
  const { page, panel } = await inspect(app.origin);
  await action(panel, 'record.open').waitFor();
  await expectGoodLooks(panel);
  const before = app.dump();
  const polls = () => app.requests.filter(({ url }) => url === '/api/presence').length;
  await record(
    panel,
    async () => {
      await page.getByLabel('The problem').fill('Printer on fire');
      await page.getByRole('button', { name: 'File a ticket' }).click();
      await expect.poll(() => page.getByLabel('The problem').inputValue()).toBe('');
      await panel.getByText(/^[3-9] requests so far/).waitFor();
    },
    { holds: true },
  );
  expect(await panel.getByLabel('Name').inputValue()).toBe('file_a_ticket');
  await expectSame(panel);
  await expectSame(panel);
  await expectGoodLooks(panel);
  expect(app.dump()).toEqual(before);
  const code = await downloaded(panel, 'record.save');
  expect(code).toMatch(/maxLength: 80.*TODO: Update the page/s);
  expect(code).not.toMatch(/Printer|presence/);
  const sent = polls();
  await expect.poll(polls).toBeGreaterThan(sent);

  await runWith(panel, { title: 'Door is stuck' });
  expect(app.dump().tickets.at(-1).title).toBe('Door is stuck');
  expect(await toolRow(panel, 'file_a_ticket').innerText()).toContain('draft');

  await record(panel, async () => {
    await page.getByLabel('Words of a title').pressSequentially('Door');
    await page.getByText('1 found').waitFor();
  });
  expect(await downloaded(panel, 'record.save')).toMatch(
    /name: 'search_tickets'.*readOnlyHint: true, untrustedContentHint: true/s,
  );
  await expectSame(panel);

  app.bugs.clear();
  await page.reload();
  await panel.getByLabel('Compare with a tool of the page').selectOption('search_tickets');
  await action(panel, 'record.compare-here').click();
  expect(await comparisonOf(panel)).toMatch(/^the same\s+search_tickets/);
});

test('a server-rendered form becomes a tool that reads its CSRF token from the page', async ({
  inspect,
}) => {
  const { origin, state } = await startClub();
  const { page, panel } = await inspect(origin);
  const book = async () => {
    await page.getByLabel('Players').first().fill('3');
    await page.getByLabel('Surface').selectOption('Grass');
    await page.getByLabel('Contact').fill('ann@club.example');
    await page.getByRole('button', { name: 'Book court' }).first().click();
  };
  await record(panel, book, { holds: true });
  expect(state.writes).toEqual([]);
  await record(panel, () => book().then(() => page.getByText('Booked').waitFor()));
  const code = await downloaded(panel, 'record.save');
  expect(code).not.toMatch(new RegExp(`${CSRF}|ann@|</script>`));
  await expectSame(panel);
  expect(state.writes).toHaveLength(1);
  await button(panel, 'Form').click();
  expect(await panel.getByRole('region', { name: 'Code' }).innerText()).toMatch(
    /toolname="book_court".*name="players" toolparamdescription="Players"/s,
  );
  await runWith(panel, { courtId: '9', players: '2', contact: 'bo@club.example' });
  expect(state.writes[1]).toBe(
    '/courts/9/bookings players=2&surface=g&contact=bo%40club.example&note=',
  );

  await action(panel, 'tool.check').click();
  expect(await panel.locator('.check-summary').innerText({ timeout: 60_000 })).toMatch(
    /^No findings in 1 tool \(1 rehearsed\)/,
  );
  state.modules = [code];
  await expectPasses(origin);
  expect(state.writes).toHaveLength(2);
});

test('a GraphQL task passes its new id on, and the real tool is compared with it', async ({
  inspect,
}) => {
  const { origin, state } = await startClub();
  const { page, panel } = await inspect(`${origin}/forum`);
  await record(panel, async () => {
    await page.getByLabel('Headline').fill('Nets are new');
    await page.getByLabel('Tag').fill('news');
    await page.getByRole('button', { name: 'Publish' }).click();
    await page.getByText('Done').waitFor();
  });
  const code = await downloaded(panel, 'record.save');
  expect(code).not.toMatch(new RegExp(`${BEARER}|ann@|Nets|collect`));
  await expectSame(panel);
  await action(panel, 'record.save-eval').click();
  expect(JSON.parse(await savedText(panel))).toMatchObject([
    { expectedCall: [{ functionName: 'add_post', arguments: { headline: 'Nets are new' } }] },
  ]);
  await openView(panel, 'Tools');
  await runWith(panel, { headline: 'Rain', name: 'weather' });
  expect(state.writes.slice(2)).toEqual([
    expect.stringContaining('"headline":"Rain","visibility":"PUBLIC"'),
    '/api/posts/42/tags {"name":"weather"}',
  ]);

  state.modules = [code.replace('PUBLIC', 'PRIVATE')];
  await page.reload();
  await expectTools(panel, ['add_post']);
  await action(panel, 'record.open').click();
  await panel.getByLabel('Compare with a tool of the page').selectOption('add_post');
  expect(await comparisonOf(panel)).toMatch(
    /^differs.*variables.input.visibility is "PUBLIC" from the UI, and "PRIVATE" from the tool/s,
  );
  await expectGoodLooks(panel);
  await expectPasses(`${origin}/forum`);
  expect(state.writes).toHaveLength(4);

  await button(panel, 'Kit').click();
  const cwd = kitApp({}, ['zod']);
  writeFileSync(
    join(cwd, 'tool.mjs'),
    `${await downloaded(panel, 'record.save')}export { registry };`,
  );
  expect(await runCli(['lint', 'tool.mjs'], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('in 1 tool'),
  });
});

test('a poll that is first seen just after the click is no part of the task', async ({
  inspect,
  site,
}) => {
  const paths = [];
  for (const path of ['/api/stars', '/api/here'])
    site.route(path, (_, response) => (paths.push(path), response.end()));
  const { page, panel } = await inspect(`<button>Star</button><script>
    let isStarred = false;
    document.querySelector('button').onclick = () => (isStarred = fetch('/api/stars', { method: 'POST' }));
    setInterval(() => (isStarred &&= void fetch('/api/here', { method: 'POST' })), 500);
  </script>`);
  await record(panel, async () => {
    await page.getByRole('button').click();
    await expect.poll(() => paths).toEqual(['/api/stars', '/api/here']);
  });
  expect((await downloaded(panel, 'record.save')).match(/\/api\/\w+/g)).toEqual(['/api/stars']);
});

test('a page that was only just trusted is recorded, and a model rewords the draft when asked', async ({
  browser,
}) => {
  const { origin, state } = await startClub();
  const page = await browser.openTab(`${origin}/forum`);
  await browser.trust(origin);
  const panel = await browser.openPanel(page);
  await record(panel, async () => {});
  await panel.getByText('No request followed what you did').waitFor();
  const rate = async () => {
    await page.evaluate(`document.querySelector('output').textContent = ''`);
    await page.getByLabel('Rating').fill('4');
    await page.getByRole('button', { name: 'Rate' }).click();
  };
  // The page's own `fetch` is older than the probe, so only the network can hold this one.
  const publish = async () => {
    await page.getByLabel('Headline').fill('Held');
    await page.getByLabel('Tag').fill('held');
    await Promise.all([
      page.waitForEvent('pageerror'),
      page.getByRole('button', { name: 'Publish' }).click(),
    ]);
  };
  await record(panel, () => publish().then(rate), { holds: true });
  expect(state.writes).toEqual([]);
  await expectSame(panel);
  await rate();
  await expect.poll(() => state.writes).toEqual(['/api/ratings stars=4']);

  const fake = await fakeModel(
    'openai',
    () => '{"name": "rate_club", "description": "Gives the club one to five stars."}',
  );
  await openView(panel, 'Prompt');
  await setUpModel(panel, fake);
  await openView(panel, 'Tools');
  expect(fake.requests.filter(({ body }) => body?.messages)).toEqual([]);
  await action(panel, 'record.reword').click();
  await expect.poll(() => panel.getByLabel('Name', { exact: true }).inputValue()).toBe('rate_club');
});

test('suggest lists the forms, drafts them, and then finds them covered', async ({ inspect }) => {
  const { origin, state } = await startClub();
  const cwd = tempFolder();
  expect((await runCli(['init', origin], { cwd })).stderr).toContain(`toolscope suggest ${origin}`);
  const suggest = async (...flags) =>
    JSON.parse((await runCli(['suggest', origin, '--json', ...flags], { cwd })).stdout);
  expect(await suggest('--out', 'drafts')).toEqual({
    version: 1,
    candidates: [
      {
        kind: 'form',
        name: 'book_court',
        route: '/',
        method: 'POST',
        url: `${origin}/courts/:id/bookings`,
      },
      { kind: 'form', name: 'add_post', route: '/forum', method: 'POST', url: `${origin}/graphql` },
    ],
  });
  state.modules = [
    readFileSync(join(cwd, 'drafts/book_court.js'), 'utf8').replace("'book_court'", "'reserve'"),
  ];
  expect((await suggest()).candidates.map(({ name, coveredBy }) => [name, coveredBy])).toEqual([
    ['add_post', undefined],
    ['book_court', 'reserve'],
  ]);
  expect(state.writes).toEqual([]);
  const args = { courtId: 9, players: 4, surface: 'c', contact: 'cy@club.example', lights: true };
  expect((await runCli(['call', origin, 'reserve', JSON.stringify(args)])).status).toBe(0);
  expect(state.writes).toEqual([
    '/courts/9/bookings players=4&surface=c&contact=cy%40club.example&note=&lights=yes',
  ]);

  const { panel } = await inspect(origin);
  const view = await openView(panel, 'Audit');
  await view.getByText('Not covered yet: 1 form').click();
  await view.getByText('A form, POST /courts/:id/bookings, on /').waitFor();
  await expectGoodLooks(panel);
  await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  await panel.locator('.check-summary').waitFor({ timeout: 60_000 });
  await openView(panel, 'Audit');
  expect(JSON.parse(await downloaded(panel, 'report.export-json')).candidates).toMatchObject([
    { coveredBy: 'reserve' },
  ]);
});

test('suggest reads the HAR of a Playwright suite, and its draft does the task', async () => {
  const { origin, state } = await startClub();
  const cwd = tempFolder();
  const browser = await chromium.launch({ executablePath: await findChrome() });
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ recordHar: { path: join(cwd, 'suite.har') } });
  const page = await context.newPage();
  for (const stars of ['2', '5']) {
    await page.goto(`${origin}/forum`);
    await page.getByLabel('Rating').fill(stars);
    await page.getByRole('button', { name: 'Rate' }).click();
    await page.getByText('Done').waitFor();
  }
  await context.close();
  const { stdout } = await runCli(['suggest', '--har', 'suite.har', '--out', '.'], { cwd });
  expect(stdout).toMatch(
    /create_rating +POST \/api\/ratings, on \/forum.*No tool covers 1 of 1 task/s,
  );
  state.modules = [readFileSync(join(cwd, 'create_rating.js'), 'utf8')];
  await runCli(['call', `${origin}/forum`, 'create_rating', '{"stars":"3"}']);
  expect(state.writes.at(-1)).toBe('/api/ratings stars=3');
  const compared = await runCli(['suggest', `${origin}/forum`, '--har', 'suite.har', '--json'], {
    cwd,
  });
  expect(JSON.parse(compared.stdout).candidates.at(-1)).toMatchObject({
    kind: 'request',
    coveredBy: 'create_rating',
  });
});
