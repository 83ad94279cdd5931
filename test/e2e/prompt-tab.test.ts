import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { call, script } from '../fakes/model/server.ts';
import { expectGoodLooks } from './support/looks.ts';
import {
  callsOf,
  conversationOf,
  expectSaid,
  fakeModel,
  sendPrompt,
  setUpModel,
} from './support/model.ts';
import { action, openView } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const BOOK = `name: 'book', annotations: { readOnlyHint: true },
  inputSchema: { type: 'object', properties: { seat: { type: 'integer' } } },
  execute({ seat }) { throw new RangeError('seat ' + seat + ' does not exist'); }`;
const PAGE = toolsHtml(BOOK, `name: 'wipe'`);

test('without a key the tab asks for one, lists models, and binds the key to its URL', async ({
  inspect,
}) => {
  const [fake, elsewhere] = [await fakeModel('gemini'), await fakeModel('gemini')];
  const { panel } = await inspect(PAGE);
  const view = await openView(panel, 'Prompt');
  await view.getByRole('heading', { name: 'No API key yet' }).waitFor();
  await view.getByLabel('Base URL').fill(fake.baseUrl);
  await view.getByLabel('API key').fill(` ${fake.apiKey} `);
  await action(panel, 'model.list').click();
  await view.getByLabel('Available models').selectOption('gemini-pro-latest');
  await expectGoodLooks(panel);
  await action(panel, 'model.save').click();
  await sendPrompt(panel, 'Hi');
  await expectSaid(panel, 'Hello.');
  expect(fake.hits.at(-1).url).toContain('gemini-pro-latest');

  await action(panel, 'prompt.model').click();
  await view.getByLabel('Base URL').fill(elsewhere.baseUrl);
  expect(await view.getByLabel('API key').inputValue()).toBe('');
  await action(panel, 'model.save').click();
  await sendPrompt(panel, 'Hi again');
  await view.getByText('A prompt needs an API key').waitFor();
  expect(await view.getByRole('textbox', { name: 'Prompt' }).inputValue()).toBe('Hi again');
  expect(elsewhere.hits).toEqual([]);
});

test('a local server needs no key, and its refusal of extensions is explained', async ({
  inspect,
}) => {
  const fake = await fakeModel('openai', script({ status: 403, json: {} }, 'Local hello'));
  fake.apiKey = '';
  const { panel } = await inspect(PAGE);
  await setUpModel(panel, fake);
  await sendPrompt(panel, 'Hi');
  await expectSaid(panel, 'OLLAMA_ORIGINS');
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'Local hello');
});

test('a step opens to its exchange, and a call to its real error and the form', async ({
  inspect,
}) => {
  const fake = await fakeModel('gemini', script(call('book', { seat: 99 }), 'No luck'));
  const { panel } = await inspect(PAGE);
  await setUpModel(panel, fake);
  await sendPrompt(panel, 'Book seat 99');
  await expectSaid(panel, 'No luck');
  const conversation = conversationOf(panel);
  const open = (name) => conversation.getByRole('button', { name }).click();

  await open(/^Step 2 · 2 tools · [\d,]+ tokens · [\d.]+ m?s/);
  await open('Request');
  await open('Raw');
  const raw = await conversation.locator('.json-view pre').innerText();
  expect(JSON.parse(raw)).toEqual(fake.requests[1].body);
  expect(raw).not.toContain('does not exist');

  await open(/^book seat: 99/);
  await open('What the model got');
  await expectSaid(panel, 'RangeError');
  await expectGoodLooks(panel);
  await action(panel, 'call.edit').click();
  await expect.poll(() => panel.locator('[name="/seat"]').inputValue()).toBe('99');

  await openView(panel, 'Prompt');
  await action(panel, 'prompt.save-as-eval').click();
  await panel.getByRole('tabpanel', { name: 'Evals' }).getByText('Book seat 99').first().waitFor();
});

test('an answer is Markdown that runs nothing and loads nothing', async ({ inspect, site }) => {
  let loads = 0;
  const pixel = site.route('/pixel', (_, response) => response.end(String(++loads)));
  const answer = `# Title\n\n**Bold** ![leak](${pixel}) <img src="${pixel}"> [run](javascript:alert(1)) [docs](${site.origin}/docs)\n\n| a |\n|---|\n| ${'wide'.repeat(50)} |\n\n- [x] The end`;
  const { panel } = await inspect(PAGE);
  await setUpModel(panel, await fakeModel('gemini', script(answer)));
  await sendPrompt(panel, 'Hi');
  const conversation = conversationOf(panel);
  await conversation.getByRole('listitem').getByText('The end').waitFor();
  expect(await conversation.locator('.answer strong').allInnerTexts()).toEqual(['Title', 'Bold']);
  expect(await conversation.getByRole('link').allInnerTexts()).toEqual(['docs']);
  expect(await conversation.innerText()).toContain('<img src=');
  expect([await conversation.locator('img').count(), loads]).toEqual([0, 0]);
  await expectGoodLooks(panel);
});

test('tools can be switched off, the system prompt edited, and every call asked about', async ({
  inspect,
}) => {
  const fake = await fakeModel('gemini', script('Book seat 4\nBook seat 5', call('book'), 'Fine'));
  const { panel } = await inspect(PAGE);
  const view = await setUpModel(panel, fake);
  await action(panel, 'prompt.options').click();
  await view.getByRole('checkbox', { name: 'wipe' }).uncheck();
  await view.getByRole('textbox', { name: 'System prompt' }).fill('Talk like a pirate.');
  await expectGoodLooks(panel);
  await action(panel, 'prompt.close-pane').click();
  await action(panel, 'prompt.step-mode').click();

  expect(fake.hits).toEqual([]);
  await action(panel, 'prompt.suggest').click();
  await view.getByRole('button', { name: 'Book seat 5' }).click();
  await expectGoodLooks(panel);
  await panel.keyboard.press('Enter');
  await action(panel, 'call.deny').click();
  await expectSaid(panel, 'Fine');
  expect(await callsOf(panel)).toEqual(['book denied']);
  expect(fake.requests[1]).toMatchObject({
    prompt: 'Book seat 5',
    system: expect.stringMatching(/^Talk like a pirate/),
    tools: [{ name: 'book' }],
  });
});

test('a conversation survives closing the panel mid-call, and its approvals do not', async ({
  inspect,
  browser,
}) => {
  const fake = await fakeModel('gemini', script(call('hang'), call('hang'), 'Left it'));
  const hang = `name: 'hang', execute: () => new Promise(() => (window.began = true))`;
  const first = await inspect(toolsHtml(hang));
  await setUpModel(first.panel, fake);
  await sendPrompt(first.panel, 'First request');
  await action(first.panel, 'call.allow-tool').click();
  await first.page.waitForFunction('window.began');
  await browser.closePanel(first.panel);

  const panel = await browser.openPanel(first.page);
  const view = await openView(panel, 'Prompt');
  await expectSaid(panel, 'This run was interrupted');
  await action(panel, 'prompt.continue').click();
  await action(panel, 'call.deny').click();
  await expectSaid(panel, 'Left it');
  expect(fake.requests[1].results[0].response.error).toMatch(/^Interrupted/);

  await action(panel, 'prompt.new').click();
  await action(panel, 'prompt.history').click();
  await view.getByRole('button', { name: /^First request/ }).waitFor();
  await expectGoodLooks(panel);
  await view.getByRole('button', { name: /^First request/ }).click();
  await expectSaid(panel, 'Left it');

  const download = panel.waitForEvent('download');
  await action(panel, 'prompt.export').click();
  const exported = readFileSync(await (await download).path(), 'utf8');
  expect(JSON.parse(JSON.parse(exported).entries.at(-1).exchange.request)).toEqual(
    fake.requests[2].body,
  );
  expect(exported).not.toContain(fake.apiKey);

  await action(panel, 'prompt.history').click();
  await view.getByRole('button', { name: /^Delete/ }).click();
  await action(panel, 'dialog.confirm').click();
  await action(panel, 'prompt.suggest').waitFor();
});
