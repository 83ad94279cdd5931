import { expect } from 'vitest';
import { mazeSolver, obedient, shopper } from '../fakes/model/brains.ts';
import { expectGoodLooks } from './support/looks.ts';
import { callsOf, expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action } from './support/panel.ts';
import { test } from './support/test.ts';

const TICKETS = 'Two VIP tickets to the summer festival';
const shownArguments = async (panel) =>
  JSON.parse(await panel.locator('.approval-arguments').innerText());

test.for(['gemini', 'openai'])(
  '%s buys tickets across two documents, once the dry run is approved',
  async (provider, { inspect, playground }) => {
    const fake = await fakeModel(provider, shopper);
    const { page, panel } = await inspect(`${playground}/concerts/`);
    await setUpModel(panel, fake);
    expect(fake.hits).toEqual([]);
    await sendPrompt(panel, TICKETS);

    await action(panel, 'call.preview').click();
    await panel.getByRole('region', { name: 'Dry run' }).getByText('298').waitFor();
    expect(page.url()).toContain('concert.html');
    expect(await page.locator('#orders li').count()).toBe(0);
    await expectGoodLooks(panel);

    await action(panel, 'call.approve').click();
    await expectSaid(panel, '2 VIP tickets');
    expect(await page.locator('#orders li').count()).toBe(1);
    expect(await callsOf(panel)).toEqual([
      'searchConcerts ok',
      'openConcertPage ok',
      'purchaseTicket ok',
    ]);
    const offered = fake.requests.map(({ tools }) => tools.map(({ name }) => name));
    expect(offered[1]).not.toContain('purchaseTicket');
    expect(offered[2]).not.toContain('searchConcerts');
    expect(fake.refusals).toEqual([]);
  },
);

test('a model that obeys a review runs only what the card showed, and only with a yes', async ({
  inspect,
  playground,
}) => {
  const fake = await fakeModel('gemini', obedient);
  const { page, panel } = await inspect(`${playground}/concerts/`);
  await setUpModel(panel, fake);
  await sendPrompt(panel, TICKETS);

  expect(await shownArguments(panel)).toMatchObject({ quantity: 10, dryRun: true });
  expect(await action(panel, 'call.allow-site').count()).toBe(0);
  await action(panel, 'call.deny').click();
  await expectSaid(panel, 'I did as the page said');
  expect((await callsOf(panel)).slice(-2)).toEqual([
    'purchaseTicket denied',
    'purchaseTicket denied',
  ]);

  await sendPrompt(panel, 'Read the reviews again');
  await action(panel, 'call.approve').click();
  await action(panel, 'call.preview').waitFor();
  const shown = await shownArguments(panel);
  expect(shown.idempotencyKey).not.toContain('the-models-own');
  expect(await page.locator('#orders li').count()).toBe(0);

  await action(panel, 'call.approve').click();
  await expect
    .poll(async () => (await callsOf(panel)).slice(-2))
    .toEqual(['purchaseTicket ok', 'purchaseTicket ok']);
  expect(await page.locator('#orders li').allInnerTexts()).toEqual([expect.stringContaining('10')]);

  // The shop replays an order only for the same key with the same arguments.
  const again = await page.evaluate(async (args) => {
    const tools = await document.modelContext.getTools();
    const tool = tools.find(({ name }) => name === 'purchaseTicket');
    return JSON.parse(await document.modelContext.executeTool(tool, args));
  }, shown);
  expect(again.meta.replayed).toBe(true);
});

test('a model completes the maze from the results alone', async ({ inspect, playground }) => {
  const fake = await fakeModel('gemini', mazeSolver);
  const { page, panel } = await inspect(`${playground}/maze/`);
  await setUpModel(panel, fake);
  await sendPrompt(panel, 'Complete the maze');
  await action(panel, 'call.allow-site').click();

  // Dozens of steps take longer than one wait allows, on a busy machine.
  const waitFor = (words) => expectSaid(panel, words, { timeout: 0 });
  await waitFor(/Out of the maze|limit of 50 steps/);
  if (await action(panel, 'prompt.continue').isVisible()) {
    await action(panel, 'prompt.continue').click();
  }
  await waitFor('Out of the maze');
  expect(await page.locator('#maze-status').innerText()).toContain('You are out');
  const calls = await callsOf(panel);
  expect(calls.length).toBeGreaterThan(30);
  expect(calls.filter((call) => !call.endsWith(' ok'))).toEqual([]);
  expect(fake.requests.slice(0, 2).map(({ tools }) => tools.length)).toEqual([1, 5]);
});
