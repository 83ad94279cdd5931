import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { shopper } from '../fakes/model/brains.ts';
import { call, script } from '../fakes/model/server.ts';
import { caseOf, expects } from '../unit/evals/support.ts';
import {
  button,
  caseRows,
  expectCases,
  expectRequests,
  openEvals,
  savedText,
} from './support/evals.ts';
import { expectGoodLooks } from './support/looks.ts';
import { expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action, openView, runTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const READ = 'annotations: { readOnlyHint: true }';

const HANGING = toolsHtml(
  `name: 'fine', ${READ}`,
  `name: 'hang', ${READ}, execute: () => new Promise(() => (document.title = 'Hanging'))`,
);

const tabsAt = (browser, page) =>
  browser.context.pages().filter((each) => each.url() === page.url());

async function storedRuns(browser) {
  const stored = await browser.evaluate(`chrome.storage.local.get('eval-runs')`);
  return JSON.parse(stored['eval-runs'] ?? 'null')?.state.runs ?? [];
}

test('a smoke run asks before a write, uses a fresh tab each time, and is kept', async ({
  inspect,
  browser,
}) => {
  const painted = 'await new Promise(requestAnimationFrame)';
  const { page, panel } = await inspect(
    toolsHtml(
      `name: 'count', async execute() { ${painted}; return (window.n = (window.n ?? 0) + 1); }`,
    ),
  );
  const counts = (result) => expects('count', {}, { result });
  const view = await openEvals(panel, [
    caseOf('Twice', counts(1), counts(2)),
    caseOf('Goes on', counts(3)),
    caseOf('Chat'),
  ]);
  await action(panel, 'evals.run').click();
  await action(panel, 'call.allow-tool').waitFor();
  await expectGoodLooks(panel);
  await action(panel, 'call.allow-tool').click();
  const verdicts = ['Twice: passed', 'Goes on: failed', 'Chat: skipped'];
  await expectCases(panel, verdicts);
  await caseRows(panel).nth(1).click();
  await view.getByText('result: expected 3, got 1').waitFor();
  await expectGoodLooks(panel);
  await expect.poll(() => tabsAt(browser, page)).toEqual([page]);
  expect(await page.evaluate(() => window.n)).toBeUndefined();

  await browser.closePanel(panel);
  const reopened = await browser.openPanel(page);
  await openView(reopened, 'Evals');
  await expectCases(reopened, verdicts);

  // What was allowed for the first run does not cover the next.
  await action(reopened, 'evals.run-case').click();
  await action(reopened, 'call.deny').click();
  await expectCases(reopened, verdicts.with(0, 'Twice: not approved'));
});

test('Stop ends a call that never answers, and closes its tab', async ({ inspect, browser }) => {
  const { page, panel } = await inspect(HANGING);
  await openEvals(panel, [
    caseOf('One', expects('fine')),
    caseOf('Two', expects('hang')),
    caseOf('Three', expects('fine')),
  ]);
  await action(panel, 'evals.run').click();
  await expect.poll(() => tabsAt(browser, page).at(-1).title()).toBe('Hanging');
  await action(panel, 'evals.stop').click();
  await action(panel, 'evals.run').waitFor();
  await expectCases(panel, ['One: passed', 'Two', 'Three']);
  await expect.poll(() => tabsAt(browser, page)).toEqual([page]);
});

test('a run goes on when Chrome forgets to close a tab', async ({ inspect, browser }) => {
  const { page, panel } = await inspect(HANGING);
  // As when a navigation commits at that moment, which a test cannot time.
  await panel.evaluate(() => {
    const remove = chrome.tabs.remove.bind(chrome.tabs);
    chrome.tabs.remove = () => ((chrome.tabs.remove = remove), new Promise(() => {}));
  });
  await openEvals(panel, [caseOf('First', expects('fine')), caseOf('Second', expects('fine'))]);
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['First: passed', 'Second: passed']);
  await expect.poll(() => tabsAt(browser, page)).toEqual([page]);
});

test('Stop does not wait for a page that never loads', async ({ inspect, browser, site }) => {
  const { panel } = await inspect(toolsHtml(`name: 'a'`));
  const view = await openEvals(panel, [caseOf('One', expects('a'))]);
  let requests = 0;
  await button(view, 'Run options').click();
  await view.getByLabel('Start page').fill(site.route('/never', () => requests++));
  const tabCount = () => browser.evaluate('chrome.tabs.query({}).then((tabs) => tabs.length)');
  const before = await tabCount();
  await action(panel, 'evals.run').click();
  await expect.poll(() => requests).toBe(1);
  await action(panel, 'evals.stop').click();
  await action(panel, 'evals.run').waitFor();
  expect(await tabCount()).toBe(before);
});

test('closing a case’s tab fails that case alone, and as no wrong answer', async ({
  inspect,
  browser,
}) => {
  const { page, panel } = await inspect(HANGING);
  await openEvals(panel, [caseOf('One', expects('hang')), caseOf('Two', expects('fine'))]);
  await action(panel, 'evals.run').click();
  await expect.poll(() => tabsAt(browser, page).at(-1).title()).toBe('Hanging');
  await tabsAt(browser, page).at(-1).close();
  await expectCases(panel, ['One: page failed', 'Two: passed']);
});

test('two runs show that a new description did better', async ({ inspect, site }) => {
  const pageWith = (description) =>
    site.route('/', toolsHtml(`name: 'find', ${READ}, description: '${description}'`));
  const fake = await fakeModel('openai', ({ prompt, tools, results }) =>
    results.length === 0 && tools[0].description.includes(prompt) ? call('find') : 'That is all.',
  );
  const { panel } = await inspect(pageWith('Finds things'));
  const view = await openEvals(panel, [caseOf('concerts', expects('find'))]);
  await view.getByLabel('Run with').selectOption('model');
  await view.getByLabel('Provider').selectOption('openai');
  await view.getByLabel('Base URL').fill(fake.baseUrl);
  await view.getByLabel('API key').fill(fake.apiKey);
  await view.getByRole('textbox', { name: 'Model' }).fill(fake.model);
  await expectGoodLooks(panel);
  await action(panel, 'model.save').click();
  await view.getByLabel('Runs of each case').selectOption('5');
  expect(fake.hits).toEqual([]);

  await action(panel, 'evals.run').click();
  await expectRequests(fake, 5);
  await expectCases(panel, ['concerts: 0/5 passed']);
  await action(panel, 'evals.run').waitFor();
  pageWith('Finds concerts');
  await action(panel, 'evals.run').click();
  await expectRequests(fake, 15);
  await expectCases(panel, ['concerts: 5/5 passed']);
  await action(panel, 'evals.run').waitFor();

  await button(view, 'Runs').click();
  expect(await view.getByRole('region', { name: 'What changed' }).innerText()).toContain(
    'Description of find\nFinds things Finds concerts',
  );
  await view.getByRole('region', { name: 'Better' }).getByText('concerts').click();
  await view.getByText('This call was not made').waitFor();
  await expectGoodLooks(panel);
});

test('a model run has the settings of the Prompt tab, and no smoke run as its baseline', async ({
  inspect,
}) => {
  const fake = await fakeModel('openai', script(call('fine'), 'Done.'));
  const { panel } = await inspect(HANGING);
  const prompt = await setUpModel(panel, fake);
  await action(panel, 'prompt.options').click();
  await prompt.getByRole('checkbox', { name: 'hang' }).uncheck();
  await prompt.getByRole('textbox', { name: 'System prompt' }).fill('Be brief.');
  const view = await openEvals(panel, [caseOf('One', expects('fine'))]);
  await view.getByLabel('Run with').selectOption('smoke');
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['One: passed']);
  await view.getByLabel('Run with').selectOption('model');
  await view.getByText('As in the Prompt tab: your system prompt, 1 tool switched off.').waitFor();
  await action(panel, 'evals.run').click();
  await expectRequests(fake, 2);
  await action(panel, 'evals.run').waitFor();
  expect(fake.requests[0]).toMatchObject({
    system: expect.stringContaining('Be brief.'),
    tools: [{ name: 'fine' }],
  });
  await button(view, 'Runs').click();
  expect(JSON.parse(await savedReport(panel, 'JSON')).model).toContain(fake.model);
  expect(await view.getByRole('region', { name: 'What changed' }).count()).toBe(0);
});

test('a conversation across pages becomes a case, which starts where it did and asks again', async ({
  inspect,
  playground,
}) => {
  const { panel } = await inspect(`${playground}/concerts/`);
  await setUpModel(panel, await fakeModel('gemini', shopper));
  await sendPrompt(panel, 'Two VIP tickets to the summer festival');
  await action(panel, 'call.approve').click();
  await expectSaid(panel, '2 VIP tickets');
  await action(panel, 'prompt.save-as-eval').click();

  const [{ url, expectedCall }] = JSON.parse(await savedText(panel));
  expect(url).toBe('/concerts/');
  expect(expectedCall.at(-1).arguments).toEqual({ ticketType: 'vip', quantity: 2 });
  await panel.getByLabel('Run with').selectOption('model');
  await action(panel, 'evals.run').click();
  await action(panel, 'call.approve').click();
  await expectCases(panel, ['Two VIP tickets to the summer festival: passed']);
});

test('a row of the log becomes a case that passes, without its password', async ({ inspect }) => {
  const schema = `{ type: 'object', properties: { user: { type: 'string' }, password: { type: 'string' } }, required: ['user', 'password'] }`;
  const { panel } = await inspect(
    toolsHtml(`name: 'login', ${READ}, inputSchema: ${schema}, execute: (args) => args`),
  );
  await runTool(panel, 'login', { '/user': 'ada', '/password': 'hunter22' });
  const log = await openView(panel, 'Log');
  await log.getByRole('option', { name: /login/ }).click();
  await panel.keyboard.press('Space');
  await action(panel, 'log.save-as-eval').click();

  const view = panel.getByRole('tabpanel', { name: 'Evals' });
  await button(view, 'JSON').click();
  const text = await view.getByLabel('The case as JSON').inputValue();
  expect(JSON.parse(text).expectedCall[0].arguments).toEqual({ user: 'ada' });
  expect(text).not.toContain('hunter22');
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['login: passed']);
});

test('a pattern that never finishes does not freeze the panel', async ({ inspect }) => {
  const { panel } = await inspect(
    toolsHtml(`name: 'say', ${READ}, execute: () => 'a'.repeat(60) + '!'`),
  );
  const says = ($pattern) => expects('say', {}, { result: { $pattern } });
  await openEvals(panel, [caseOf('Endless', says('^(a+)+$')), caseOf('Fine', says('!$'))]);
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['Endless: cannot be run', 'Fine: passed']);
});

test('an untrusted page is not run', async ({ browser, site }) => {
  const panel = await browser.openPanel(await browser.openTab(site.page(toolsHtml(`name: 'a'`))));
  const view = await openEvals(panel, [caseOf('One', expects('a'))]);
  await action(panel, 'evals.run').click();
  expect(await view.getByRole('alert').innerText()).toContain(`${site.origin} is not trusted`);
});

async function savedReport(panel, format) {
  const download = panel.waitForEvent('download');
  await button(panel, format).click();
  return readFileSync(await (await download).path(), 'utf8');
}

test('a double click starts a run, and Escape stops it at a question, as the history then says', async ({
  inspect,
}) => {
  const { panel } = await inspect(toolsHtml(`name: 'fine', ${READ}`, `name: 'pay'`));
  const view = await openEvals(panel, [
    caseOf('One', expects('fine')),
    caseOf('Two', expects('pay')),
  ]);
  await action(panel, 'evals.run').dblclick();
  await action(panel, 'call.approve').waitFor();
  await panel.keyboard.press('Escape');
  await action(panel, 'evals.run').waitFor();
  await button(view, 'Runs').click();
  await view.getByText('The run was cut short: 1 of 2 cases did not finish.').waitFor();
  expect(await savedReport(panel, 'JUnit')).toContain('type="stopped"');
  await expectGoodLooks(panel);
});

test('another window shows a run as running, and as cut short once its panel closes', async ({
  inspect,
  browser,
}) => {
  const { page, panel } = await inspect(HANGING);
  await openEvals(panel, [caseOf('One', expects('fine')), caseOf('Two', expects('hang'))]);
  await action(panel, 'evals.run').click();
  await expect.poll(() => tabsAt(browser, page).at(-1).title()).toBe('Hanging');

  const opened = browser.context.waitForEvent('page');
  await browser.evaluate(`chrome.windows.create({ url: '${page.url()}?second' })`);
  const second = await browser.openPanel(await opened);
  const view = await openView(second, 'Evals');
  await button(view, 'Runs').click();
  await view.getByText('Still running: 1 of 2 cases done.').waitFor();
  await browser.closePanel(panel);
  await view.getByText('The run was cut short').waitFor();
  expect(await savedReport(second, 'JSON')).toContain('The panel was closed during the run.');
  await expect.poll(() => tabsAt(browser, page)).toEqual([page]);
});

test('a comparison names every change, against the last whole run of the same file', async ({
  inspect,
  site,
  browser,
}) => {
  const find = (name) => `name: '${name}', ${READ}, description: 'Finds'`;
  const list = (limit) =>
    `name: 'list', ${READ}, inputSchema: { type: 'object', properties: { n: { type: 'integer', maximum: ${limit} } } }`;
  const { panel } = await inspect(site.route('/', toolsHtml(find('find'), list(9))));
  const view = await openEvals(panel, [
    caseOf('One', expects('list')),
    caseOf('Two', expects('list')),
  ]);
  const runAndWait = async (name, runs) => {
    await action(panel, name).click();
    await expect.poll(async () => (await storedRuns(browser)).length).toBe(runs);
    await action(panel, 'evals.run').waitFor();
  };
  await runAndWait('evals.run', 1);
  await runAndWait('evals.run-case', 2);
  site.route('/', toolsHtml(find('search'), list(5), `name: 'pay', description: 'Pays'`));
  await button(view, 'Run options').click();
  await view.getByLabel('Start page').fill(`${site.origin}/?variant=b&token=hunter22`);
  await runAndWait('evals.run', 3);

  await button(view, 'Runs').click();
  expect(await view.getByLabel('Against').locator(':checked').innerText()).toContain('Run 1');
  const changes = await view.getByRole('region', { name: 'What changed' }).innerText();
  for (const words of ['?variant=b', 'renamed from find', 'pay\nThe tool is new', 'maximum 5']) {
    expect(changes).toContain(words);
  }
  expect(JSON.stringify(await storedRuns(browser))).not.toContain('hunter22');
  await expectGoodLooks(panel);

  await openEvals(panel, [caseOf('One', expects('pay'))]);
  await expectCases(panel, ['One']);
});

test('a start page that answers 404 and a missing password each take their own blame', async ({
  inspect,
  site,
}) => {
  const schema = `{ type: 'object', properties: { password: { type: 'string' } }, required: ['password'] }`;
  const { panel } = await inspect(
    toolsHtml(
      `name: 'login', ${READ}, inputSchema: ${schema}, execute: () => ({ success: false })`,
    ),
  );
  const view = await openEvals(panel, [caseOf('Log in', expects('login', {}))]);
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['Log in: cannot be run']);
  await view.getByText('The case gives no password for login').waitFor();
  await expectGoodLooks(panel);

  await button(view, 'Run options').click();
  await view.getByLabel('Start page').fill(`${site.origin}/nowhere`);
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['Log in: page failed']);
  await view.getByText('answered HTTP 404').waitFor();
});

test('“Save as eval” refuses a turn whose provider failed, and leaves out a denied call', async ({
  inspect,
}) => {
  const { panel } = await inspect(toolsHtml(`name: 'find', ${READ}`, `name: 'pay'`));
  const refusal = { status: 400, json: { error: { message: 'Not in this region' } } };
  await setUpModel(
    panel,
    await fakeModel('openai', script(refusal, call('find'), call('pay'), 'Not paid.')),
  );
  await sendPrompt(panel, 'Buy it');
  await expectSaid(panel, 'Not in this region');
  await action(panel, 'prompt.save-as-eval').click();
  await panel.getByText('No case was saved, because the model did not answer').waitFor();

  await openView(panel, 'Prompt');
  await sendPrompt(panel, 'Buy it now');
  await action(panel, 'call.deny').click();
  await expectSaid(panel, 'Not paid.');
  await action(panel, 'prompt.save-as-eval').click();
  await panel.getByText('The case leaves out 1 call that did not run.').waitFor();
  expect(JSON.parse(await savedText(panel))).toMatchObject([
    { expectedCall: [{ functionName: 'find' }] },
  ]);
});

test('a model’s call does not pass if the schema refused it, or if its tab had closed', async ({
  inspect,
  browser,
}) => {
  const schema = `{ type: 'object', properties: { n: { type: 'integer' } } }`;
  const { page, panel } = await inspect(toolsHtml(`name: 'find', ${READ}, inputSchema: ${schema}`));
  const fake = await fakeModel('openai', async ({ prompt, results }) => {
    if (results.length > 0) return 'Sorry.';
    if (prompt === 'Closed') await tabsAt(browser, page).at(-1).close();
    return call('find', { n: prompt === 'Refused' ? 'two' : 2 });
  });
  await setUpModel(panel, fake);
  const view = await openEvals(
    panel,
    ['Refused', 'Closed'].map((name) => caseOf(name, expects('find'))),
  );
  await view.getByLabel('Run with').selectOption('model');
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['Refused: failed', 'Closed: page failed']);
  await view.getByText('The call never reached its tool (invalid)').waitFor();
});
