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
import { test as base } from './support/test.ts';

const READ = 'annotations: { readOnlyHint: true }';
const ADD = `name: 'add', execute: () => (window.added = (window.added ?? 0) + 1)`;
const names = ({ tools }) => tools.map(({ name }) => name);

const test = base.extend({
  /** Sends a prompt on a page of these tools, to a model that gives these replies. */
  prompted: ({ inspect }, provide) =>
    provide(async (tools, ...replies) => {
      const fake = await fakeModel('gemini', script(...replies));
      const { page, panel } = await inspect(toolsHtml(...tools));
      await setUpModel(panel, fake);
      await sendPrompt(panel, 'Do the job');
      return { fake, page, panel };
    }),
});

test('Stop ends a streaming answer, a question and a running call', async ({ prompted }) => {
  const hang = `name: 'hang', ${READ}, execute: (_, { signal }) => new Promise(() => {
    window.began = true;
    signal.onabort = () => (window.aborted = true);
  })`;
  const streaming = { text: 'Half here, never there', hold: new Promise(() => {}) };
  const replies = [streaming, call('add'), call('hang'), 'Back again'];
  const { fake, page, panel } = await prompted([ADD, hang], ...replies);
  await expectSaid(panel, 'Half here');
  await action(panel, 'prompt.stop').click();
  await expect.poll(() => fake.hangUps).toBe(1);

  await action(panel, 'prompt.continue').click();
  await action(panel, 'call.approve').waitFor();
  await action(panel, 'prompt.stop').click();
  await action(panel, 'call.approve').waitFor({ state: 'detached' });

  await sendPrompt(panel, 'Hang');
  await page.waitForFunction('window.began');
  await action(panel, 'prompt.stop').click();
  await page.waitForFunction('window.aborted');

  await sendPrompt(panel, 'Still there?');
  await expectSaid(panel, 'Back again');
  expect(await callsOf(panel)).toEqual(['add cancelled', 'hang cancelled']);
  expect(await page.evaluate('window.added')).toBeUndefined();
});

test('a question is marked on its tab while another view is shown', async ({ prompted }) => {
  const { panel } = await prompted([ADD], call('add'), 'Added');
  const marked = panel.getByRole('tab').and(panel.getByTitle('waits for your approval'));
  await openView(panel, 'Log');
  expect(await marked.textContent()).toBe('Prompt');
  await marked.click();
  await action(panel, 'call.approve').click();
  await expectSaid(panel, 'Added');
  expect(await marked.count()).toBe(0);
});

test('a run stays with its tab, and goes on behind another view', async ({
  prompted,
  browser,
  site,
}) => {
  const { fake, page, panel } = await prompted([ADD], call('add'), call('add'), 'Added twice');
  await action(panel, 'call.approve').waitFor();
  const other = await browser.openTab(site.page(toolsHtml(ADD, `name: 'other'`)));
  await panel.getByText('This run stays with its own tab').waitFor();
  await action(panel, 'call.allow-tool').click();
  await openView(panel, 'Tools');
  await expect.poll(() => fake.requests.length).toBe(3);
  await openView(panel, 'Prompt');
  await expectSaid(panel, 'Added twice');
  expect(await page.evaluate('window.added')).toBe(2);
  expect(await other.evaluate('window.added')).toBeUndefined();
  expect(fake.requests.map(names)).toEqual([['add'], ['add'], ['add']]);

  await action(panel, 'prompt.go-to-tab').click();
  await action(panel, 'prompt.go-to-tab').waitFor({ state: 'detached' });
});

test('a run ends when its tab closes', async ({ prompted }) => {
  const { page, panel } = await prompted([ADD], call('add'), 'Never');
  await action(panel, 'call.approve').waitFor();
  await page.close();
  await expectSaid(panel, 'The tab was closed');
  expect(await callsOf(panel)).toEqual(['add gone']);
});

test('a run pauses at an untrusted origin, and goes on once it is trusted', async ({
  prompted,
  browser,
  otherSite,
}) => {
  const away = otherSite.page(toolsHtml(`name: 'there'`));
  const leave = `name: 'leave', ${READ}, execute: () => location.assign('${away}')`;
  const { fake, panel } = await prompted([leave], call('leave'), 'Arrived');
  await expectSaid(panel, `${otherSite.origin}, which is not trusted`);
  expect(fake.requests).toHaveLength(1);
  await expectGoodLooks(panel);

  await browser.preapprove(`${otherSite.origin}/*`);
  await action(panel, 'site.trust').click();
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'Arrived');
  expect(names(fake.requests[1])).toEqual(['there']);
});

test('the model gets a tool that is registered a moment after a route change', async ({
  prompted,
}) => {
  const route = `name: 'route', ${READ}, execute() {
    history.pushState(null, '', '#next');
    const late = { name: 'late', description: 'Comes late', execute() {} };
    setTimeout(() => document.modelContext.registerTool(late), 150);
  }`;
  const { fake, panel } = await prompted([route], call('route'), 'Done');
  await expectSaid(panel, 'Done');
  expect(names(fake.requests[1])).toEqual(['late', 'route']);
  await panel.getByRole('button', { name: /^Step 2 · 2 tools \(\+1\)/ }).waitFor();
});

test('a model that repeats itself is paused, and can go on', async ({ prompted }) => {
  const poll = call('poll');
  const { panel } = await prompted([`name: 'poll', ${READ}`], poll, poll, poll, 'Gave up');
  await expectSaid(panel, 'called poll 3 times in a row');
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'Gave up');
});

test('a rate limit counts down, ends on Stop, and repeats no call', async ({ prompted }) => {
  const replies = [call('add'), { fail: 'quota', retrySeconds: 20 }, 'Added'];
  const { page, panel } = await prompted([ADD], ...replies);
  await action(panel, 'call.approve').click();
  await expectSaid(panel, /Rate limit.*wait of 20 s.*Retry 1 of 3/);
  const secondsLeft = async () => parseInt(await panel.getByRole('timer').innerText());
  await expect.poll(secondsLeft).toBeLessThan(20);
  await action(panel, 'prompt.stop').click();
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'Added');
  expect(await page.evaluate('window.added')).toBe(1);
});

test('each failure says what to do, and loses nothing', async ({ prompted }) => {
  const malformed = { candidates: [{ content: {}, finishReason: 'MALFORMED_FUNCTION_CALL' }] };
  const replies = [{ events: [malformed] }, { text: 'Cut short here', cut: 'drop' }, 'At last'];
  const { fake, panel } = await prompted([ADD], ...replies);
  await expectSaid(panel, 'MALFORMED_FUNCTION_CALL');
  await expectGoodLooks(panel);
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'The connection broke');

  const key = fake.apiKey;
  fake.apiKey = 'another-key';
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'The API key was not accepted');
  fake.apiKey = key;
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'At last');

  await fake.close();
  await sendPrompt(panel, 'Typed while offline');
  await expectSaid(panel, `Could not reach ${fake.baseUrl}`);
  await action(panel, 'prompt.edit').click();
  expect(await panel.getByRole('textbox', { name: 'Prompt' }).inputValue()).toBe(
    'Typed while offline',
  );
  expect(await conversationOf(panel).innerText()).toMatch(/Do the job[^]*At last/);
});

test('a double click approves one call, and the keyboard alone can deny the next', async ({
  prompted,
}) => {
  const calls = [{ name: 'add' }, { name: 'add' }];
  const { page, panel } = await prompted([ADD], { calls }, 'Done');
  await action(panel, 'call.approve').click();
  await expect.poll(() => callsOf(panel)).toContain('add ok');
  await action(panel, 'call.approve').dispatchEvent('click', { detail: 2 });
  await panel.getByRole('region', { name: 'Undeclared tools' }).getByText('add').waitFor();
  await expectGoodLooks(panel);

  for (const key of ['Enter', 'Tab', 'Tab', 'Tab', 'Enter']) await panel.keyboard.press(key);
  await expectSaid(panel, 'Done');
  expect(await callsOf(panel)).toEqual(['add ok', 'add denied']);
  expect(await page.evaluate('window.added')).toBe(1);
});
