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
import { test as base } from './support/test.ts';

const KEYED = `inputSchema: { type: 'object', properties: { idempotencyKey: { type: 'string' } } }`;
/** Its first call never answers. */
const PAY = `name: 'pay', sideEffect: 'irreversible', ${KEYED}, execute({ idempotencyKey }) {
  (window.keys ??= []).push(idempotencyKey);
  return window.keys.length === 1 ? new Promise(() => {}) : 'Paid';
}`;
const NOTE = `name: 'note', sideEffect: 'write', execute: () => (window.notes = (window.notes ?? 0) + 1)`;

const cardOf = (panel) => panel.getByRole('region', { name: /^Approve / });
const draftOf = (panel) => panel.getByRole('textbox', { name: 'Prompt', exact: true });
const lastResponses = (fake) => fake.requests.at(-1).results.map(({ response }) => response);

/** A reply that the model gives only once the test lets it. */
function held(reply) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { release, reply: () => released.then(() => reply) };
}

const test = base.extend({
  /** Opens the Prompt tab on a page of these tools, with a model that gives these replies. */
  ready: ({ inspect }, provide) =>
    provide(async (tools, ...replies) => {
      const fake = await fakeModel('gemini', script(...replies));
      const { page, panel } = await inspect(toolsHtml(...tools));
      return { fake, page, panel, view: await setUpModel(panel, fake) };
    }),
  reopen: ({ browser }, provide) =>
    provide(async (closing, page) => {
      await browser.closePanel(closing);
      const panel = await browser.openPanel(page);
      await openView(panel, 'Prompt');
      return panel;
    }),
});

test.for(['Stop', 'closing the panel'])(
  'a payment that was cut short by %s may have acted, and its repeat keeps the key',
  async (way, { ready, reopen }) => {
    const first = await ready([PAY], call('pay'), call('pay'), 'Paid once');
    const { fake, page } = first;
    await sendPrompt(first.panel, 'Pay');
    await action(first.panel, 'call.approve').click();
    await page.waitForFunction('window.keys');
    if (way === 'Stop') await action(first.panel, 'prompt.stop').click();
    const panel = way === 'Stop' ? first.panel : await reopen(first.panel, page);
    await expectSaid(panel, 'It may have acted');

    await action(panel, 'prompt.continue').click();
    await cardOf(panel)
      .getByText(/This is a repeat.*keeps that call’s idempotency key/)
      .waitFor();
    expect(lastResponses(fake)[0].warning).toContain('may have acted');
    await expectGoodLooks(panel);
    await action(panel, 'call.approve').click();
    await expectSaid(panel, 'Paid once');
    const [key, repeated] = await page.evaluate('window.keys');
    expect(repeated).toBe(key);
  },
);

test('a question that was open when the panel closed is told as never sent', async ({
  ready,
  reopen,
}) => {
  const first = await ready([PAY, NOTE], { calls: [{ name: 'pay' }, { name: 'note' }] }, 'I see');
  await sendPrompt(first.panel, 'Pay');
  await cardOf(first.panel).waitFor();
  const panel = await reopen(first.panel, first.page);
  await expectSaid(panel, 'This call was never sent');
  await action(panel, 'prompt.continue').click();
  await expectSaid(panel, 'I see');
  expect(lastResponses(first.fake)).toEqual(
    Array(2).fill({ error: expect.stringContaining('never sent') }),
  );
});

test('on a page that was just trusted, a call asks, says why, and offers the reload', async ({
  browser,
  site,
}) => {
  const wipe = `name: 'wipe', sideEffect: 'irreversible', annotations: { readOnlyHint: true }`;
  const page = await browser.openTab(site.page(toolsHtml(wipe)));
  await browser.preapprove(`${site.origin}/*`);
  const panel = await browser.openPanel(page);
  await action(panel, 'site.trust').click();
  await setUpModel(panel, await fakeModel('gemini', script(call('wipe'))));
  await sendPrompt(panel, 'Wipe');
  await cardOf(panel).getByText('Its effect is unknown').waitFor();
  expect(await action(panel, 'call.allow-site').count()).toBe(0);
  await expectGoodLooks(panel);

  await action(panel, 'call.reload').click();
  await cardOf(panel).getByText('This cannot be undone').waitFor();
  expect(await callsOf(panel)).toEqual(['wipe gone', 'wipe undefined']);
});

test('a call is for the page that the model saw, while it thinks and while the card waits', async ({
  ready,
  site,
}) => {
  const thinking = held(call('note'));
  const { fake, page, panel } = await ready([NOTE], thinking.reply, call('note'), 'Gave up');
  await sendPrompt(panel, 'Note it');
  await expect.poll(() => fake.requests.length).toBe(1);
  const [first, second] = [page.url(), site.page(toolsHtml(NOTE))];
  await page.goto(second);
  thinking.release();
  await cardOf(panel).getByText(`On ${second}`).waitFor();
  await cardOf(panel).getByText(`It was ${first}`).waitFor();
  await expectGoodLooks(panel);

  await page.evaluate(() => history.pushState(null, '', '?concert=3'));
  await expectSaid(panel, 'Gave up');
  expect(await callsOf(panel)).toEqual(['note gone', 'note gone']);
  expect(lastResponses(fake)[1].error).toContain(`now ${second}?concert=3`);
  expect(await page.evaluate('window.notes')).toBeUndefined();
});

test('a route that the model’s own call opens needs no new approval', async ({ ready }) => {
  const open = `name: 'open', sideEffect: 'write', execute: () => history.pushState(null, '', '?' + history.length)`;
  const replies = [call('open'), call('note'), call('open'), call('note'), 'Done'];
  const { panel } = await ready([open, NOTE], ...replies);
  await sendPrompt(panel, 'Go');
  await action(panel, 'call.allow-site').click();
  await expectSaid(panel, 'Done');
  expect(await callsOf(panel)).toEqual(['open ok', 'note ok', 'open ok', 'note ok']);
});

test('after Deny, an allowed write of the same reply does not run', async ({ ready }) => {
  const both = { calls: [{ name: 'pay' }, { name: 'note' }] };
  const { page, panel } = await ready([PAY, NOTE], call('note'), both, 'Not paid');
  await sendPrompt(panel, 'Pay');
  await action(panel, 'call.allow-tool').click();
  await cardOf(panel).getByText('This cannot be undone').waitFor();
  await action(panel, 'call.deny').click();
  await expectSaid(panel, 'Not paid');
  await expectSaid(panel, 'an earlier call of the same reply was not allowed');
  expect(await page.evaluate('window.notes')).toBe(1);
});

test('debugging tools are offered once they are switched on, and a gap is shown', async ({
  inspect,
  otherSite,
}) => {
  const dump = `name: 'dump', annotations: { debugging: true }`;
  const fake = await fakeModel(
    'gemini',
    ({ tools }) => `I have ${tools.map(({ name }) => name).join()}.`,
  );
  const { panel } = await inspect(
    `${toolsHtml(dump, NOTE)}<iframe src="${otherSite.page('Ad')}"></iframe>`,
  );
  const view = await setUpModel(panel, fake);
  await sendPrompt(panel, 'What do you have?');
  await expectSaid(panel, 'I have note.');
  await expectSaid(panel, `A frame from ${otherSite.origin} was not read`);

  await action(panel, 'prompt.options').click();
  expect(await view.getByRole('checkbox', { name: 'dump' }).isChecked()).toBe(false);
  await action(panel, 'prompt.debugging-tools').check();
  await expectGoodLooks(panel);
  await sendPrompt(panel, 'And now?');
  await expectSaid(panel, 'I have dump,note.');
});

test('nothing is sent while the model settings have unsaved changes', async ({ ready }) => {
  const { fake, panel, view } = await ready([NOTE], 'From the first');
  const local = await fakeModel('openai', script('From the local one'));
  local.apiKey = '';
  await action(panel, 'prompt.model').click();
  await view.getByLabel('Provider').selectOption('openai');
  await view.getByLabel('Base URL').fill(local.baseUrl);
  await view.getByRole('textbox', { name: 'Model', exact: true }).fill(local.model);
  await action(panel, 'prompt.close-pane').click();
  await sendPrompt(panel, 'Private');
  await view.getByText('Nothing was sent').waitFor();
  await expectGoodLooks(panel);

  await action(panel, 'model.save').click();
  await action(panel, 'prompt.send').click();
  await expectSaid(panel, 'From the local one');
  expect([fake.hits, local.requests[0].prompt]).toEqual([[], 'Private']);
});

test('a conversation stays with its site when the tab moves to another', async ({
  ready,
  browser,
  site,
  otherSite,
}) => {
  await browser.trust(otherSite.origin);
  const thinking = held(call('note'));
  const { fake, page, panel, view } = await ready([NOTE], thinking.reply, 'Second answer');
  await sendPrompt(panel, 'First site');
  await expect.poll(() => fake.requests.length).toBe(1);
  await page.goto(otherSite.page(toolsHtml(NOTE)));
  thinking.release();
  await expectSaid(panel, `The tab has moved to ${otherSite.origin}`);
  await view.getByRole('button', { name: 'Continue on this site' }).waitFor();

  await sendPrompt(panel, 'Second site');
  await expectSaid(panel, 'Second answer');
  expect(fake.requests.map(({ prompts }) => prompts)).toEqual([['First site'], ['Second site']]);
  await action(panel, 'prompt.history').click();
  await view.getByRole('button', { name: new RegExp(`^First site.*${site.origin}$`) }).waitFor();
});

test('a draft outlives a suggestion, Edit prompt, a tab switch and the panel', async ({
  ready,
  reopen,
  browser,
  site,
}) => {
  const first = await ready([NOTE], 'One idea\nAnother idea', { finishReason: 'SAFETY' });
  const { page, view } = first;
  await draftOf(first.panel).fill('Mine');
  await action(first.panel, 'prompt.suggest').dblclick();
  await view.getByRole('button', { name: 'One idea' }).click();
  await view.getByRole('button', { name: 'Another idea' }).click();
  await action(first.panel, 'prompt.send').dblclick();
  await draftOf(first.panel).fill('Next');
  await action(first.panel, 'prompt.edit').click();

  await browser.openTab(site.page(toolsHtml(NOTE)));
  await expect.poll(() => draftOf(first.panel).inputValue()).toBe('');
  await draftOf(first.panel).fill('For the other tab');
  await action(first.panel, 'prompt.options').click();
  await view.getByLabel('Characters of a result').fill('4321');
  await first.panel.keyboard.press('Enter');

  const panel = await reopen(first.panel, page);
  expect(await draftOf(panel).inputValue()).toBe('Mine\nAnother idea\nNext');
  await action(panel, 'prompt.options').click();
  expect(await panel.getByLabel('Characters of a result').inputValue()).toBe('4321');
});

test('Escape stops a run while a question waits', async ({ ready }) => {
  const { panel } = await ready([NOTE], call('note'));
  await sendPrompt(panel, 'Note it');
  await cardOf(panel).waitFor();
  await panel.keyboard.press('Escape');
  await expectSaid(panel, 'stopped before it was sent');
  expect(await callsOf(panel)).toEqual(['note cancelled']);
});

test('a second window shows a live run as live, and then its end', async ({
  ready,
  browser,
  site,
}) => {
  const url = site.page(toolsHtml(NOTE));
  const { panel } = await ready([NOTE], call('note'), 'Noted');
  await sendPrompt(panel, 'Note it');
  await cardOf(panel).waitFor();
  const opened = browser.context.waitForEvent('page');
  await browser.evaluate(`chrome.windows.create({ url: ${JSON.stringify(url)} })`);
  const otherPage = await opened;
  await otherPage.waitForURL(url);
  const other = await browser.openPanel(otherPage);
  await openView(other, 'Prompt');
  await other.getByText('still going in another window').waitFor();
  expect(await conversationOf(other).innerText()).not.toContain('interrupted');

  await action(panel, 'call.approve').click();
  await expectSaid(other, 'Noted');
});

test('an API key that was pasted into a prompt is not exported', async ({ ready }) => {
  const { fake, panel } = await ready([NOTE], ({ prompt }) => `You said: ${prompt}`);
  await sendPrompt(panel, `Why does ${fake.apiKey} fail?`);
  await expectSaid(panel, 'You said');
  await action(panel, 'prompt.send').waitFor();
  const download = panel.waitForEvent('download');
  await action(panel, 'prompt.export').click();
  const exported = readFileSync(await (await download).path(), 'utf8');
  expect(exported).toContain('You said: Why does •••••• fail?');
  expect(exported).not.toContain(fake.apiKey);
});
