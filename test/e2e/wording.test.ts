import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { call, script } from '../fakes/model/server.ts';
import { caseOf, expects } from '../unit/evals/support.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { button, expectCases, expectRequests, openEvals, savedText } from './support/evals.ts';
import { expectGoodLooks } from './support/looks.ts';
import { expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action, openView } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const READ = 'annotations: { readOnlyHint: true }';
const SCHEMA = `{ type: 'object', properties: { q: { type: 'string', description: 'Input' } } }`;
const PAGE = toolsHtml(`name: 'find', ${READ}, description: 'Finds plays', inputSchema: ${SCHEMA}`);

const readBy = ({ tools: [{ description, parameters }] }) => [
  description,
  parameters.properties.q.description,
];

const fileOf = (text) => ({ name: 'w.json', mimeType: 'text/plain', buffer: Buffer.from(text) });

test('a wording reaches the model in the Prompt tab, is marked, and leaves the page alone', async ({
  inspect,
  browser,
}) => {
  const { page, panel } = await inspect(PAGE);
  const fake = await fakeModel('anthropic', ({ prompt }) => `Read ${prompt}`);
  const view = await setUpModel(panel, fake);
  await action(panel, 'prompt.wording').click();
  await view.getByLabel('Description', { exact: true }).fill('Finds concerts');
  await view.getByLabel('q', { exact: true }).fill('A band');
  await view.getByText('The page says: Finds plays').waitFor();
  await expectGoodLooks(panel);
  await sendPrompt(panel, 'one');
  await expectSaid(panel, 'Read one');
  await expectSaid(panel, /Step 1 · your wording/);
  const onPage = () => document.modelContext.getTools().then(([tool]) => tool.description);
  expect(await page.evaluate(onPage)).toBe('Finds plays');

  await browser.closePanel(panel);
  const reopened = await browser.openPanel(page);
  const again = await openView(reopened, 'Prompt');
  await again.getByText('The model reads your wording of find').waitFor();
  await action(reopened, 'wording.edit').click();
  const download = reopened.waitForEvent('download');
  await action(reopened, 'wording.save').click();
  const saved = readFileSync(await (await download).path(), 'utf8');
  await action(reopened, 'wording.use').uncheck();
  await sendPrompt(reopened, 'two');
  await expectSaid(reopened, 'Read two');

  await action(reopened, 'prompt.wording').click();
  await again.locator('input[type=file]').setInputFiles(fileOf('[]'));
  await again.getByText('w.json: expected a wording').waitFor();
  await again.locator('input[type=file]').setInputFiles(fileOf(saved.replace('band', 'choir')));
  await action(reopened, 'dialog.confirm').click();
  await button(again, 'Restore the page’s wording of find').click();
  await sendPrompt(reopened, 'three');
  await expectSaid(reopened, 'Read three');
  expect(fake.requests.map(readBy)).toEqual([
    ['Finds concerts', 'A band'],
    ['Finds plays', 'Input'],
    ['Finds plays', 'A choir'],
  ]);
});

test('a proposed wording is compared with the page’s, and its gain and its loss both show', async ({
  inspect,
}) => {
  const { panel } = await inspect(PAGE);
  const fake = await fakeModel('openai', ({ prompt, tools, results }) => {
    if (tools.length === 0) return JSON.stringify({ description: 'Finds concerts and gigs' });
    return results.length === 0 && tools[0].description.includes(prompt) ? call('find') : 'Done.';
  });
  await setUpModel(panel, fake);
  const cases = ['concerts', 'gigs', 'plays'].map((name) => caseOf(name, expects('find')));
  const view = await openEvals(panel, cases);
  await view.getByLabel('Run with').selectOption('model');
  await action(panel, 'evals.run').click();
  await expectRequests(fake, 4);
  await expectCases(panel, ['concerts: failed', 'gigs: failed', 'plays: passed']);
  await action(panel, 'evals.run').waitFor();

  await button(view, 'Wording').click();
  await action(panel, 'wording.propose').click();
  await action(panel, 'wording.take').waitFor();
  expect(fake.requests.at(-1).prompt).toMatch(/"concerts"[^]*"gigs"/);
  await expectGoodLooks(panel);
  await action(panel, 'wording.take').click();
  await action(panel, 'wording.compare').click();
  await expectRequests(fake, 14);
  const total = view.getByRole('region', { name: 'Over all cases' });
  await total.getByText(/Too few runs to tell: from 33% .* to 67% .* more runs/).waitFor();
  const marks = await view.getByRole('region', { name: 'Too few runs to tell' }).innerText();
  expect(marks).toMatch(/concerts\s+failed\s+passed[^]*plays\s+passed\s+failed/);
  const wording = await view.getByRole('region', { name: 'Wording', exact: true }).innerText();
  expect(wording).toMatch(/The page’s: Finds plays\s+Yours: Finds concerts and gigs\s*$/);
  await expectGoodLooks(panel);
});

test('a wording that wins can be copied, and Stop ends both of a comparison’s runs', async ({
  inspect,
}) => {
  const { panel } = await inspect(PAGE);
  const fake = await fakeModel('gemini', () => new Promise(() => {}));
  await setUpModel(panel, fake);
  const view = await openEvals(panel, [caseOf('Chat')]);
  await view.getByLabel('Runs of each case').selectOption('5');
  const compare = async () => {
    await button(view, 'Wording').click();
    await view.getByLabel('Description', { exact: true }).fill('Only when asked');
    await action(panel, 'wording.compare').click();
  };
  await compare();
  await expect.poll(() => fake.requests.length).toBe(1);
  await action(panel, 'evals.stop').click();
  await action(panel, 'evals.run').waitFor();
  expect(await view.getByLabel('Show', { exact: true }).locator('option').count()).toBe(1);

  fake.brain = ({ tools, results }) =>
    results.length === 0 && tools[0].description === 'Finds plays' ? call('find') : 'Hello.';
  await compare();
  await expectRequests(fake, 16);
  await view.getByText('Better: from 0% (0–43%) to 100% (57–100%). 1 case did better.').waitFor();
  await view.getByText('Yours: Only when asked winner').waitFor();
  await panel.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void (window.copied = text);
  });
  await button(view, 'Copy the wording of find (yours)').click();
  await expect.poll(() => panel.evaluate(() => window.copied)).toBe('Only when asked');
});

test('a case starts on its own page, unless that is on a site which is not trusted', async ({
  inspect,
  site,
  otherSite,
}) => {
  site.route('/cart', toolsHtml(`name: 'total', ${READ}`));
  let visits = 0;
  const url = otherSite.route('/', (_, response) => response.end(String(++visits)));
  const { panel } = await inspect(PAGE);
  const view = await openEvals(panel, [
    caseOf('Cart', expects('total')),
    { ...caseOf('Home', expects('find')), url: '/cart' },
    { ...caseOf('Away', expects('find')), url },
  ]);
  const field = view.getByLabel('The page on which the case starts');
  await field.fill('javascript:alert(1)');
  await view.getByText('url must be a path').waitFor();
  await field.fill('/cart');
  await action(panel, 'evals.select').nth(1).click();
  await field.fill('');
  expect(JSON.parse(await savedText(panel)).map((each) => each.url)).toEqual([
    '/cart',
    undefined,
    url,
  ]);
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['Cart: passed', 'Home: passed', 'Away: page failed']);
  expect(visits).toBe(0);
});

test('prompt --wording uses a file, and names an override that reached no request', async ({
  site,
}) => {
  const fake = await fakeModel('openai-responses', script(call('find'), 'Done.'));
  const tools = { find: { parameters: { q: 'A band' } }, fnid: { description: 'Finds concerts' } };
  const cwd = tempFolder({ 'w.json': JSON.stringify({ version: 1, tools }) });
  const prompt = (file) =>
    runCli(['prompt', site.page(PAGE), 'Go', '--json', '--wording', file, ...fake.flags], {
      cwd,
      env: fake.env,
    });
  const { status, stdout, stderr } = await prompt('w.json');
  expect([status, readBy(fake.requests[0])]).toEqual([0, ['Finds plays', 'A band']]);
  expect(stderr).toMatch(/reads 2 descriptions from w.json[^]*fnid was not used.*mean find\?/);
  expect(JSON.parse(stdout)).toMatchObject({
    wording: tools,
    gaps: [{ message: expect.stringContaining('fnid') }],
  });
  expect(await prompt('missing.json')).toMatchObject({ status: 2, stdout: '' });
});
