import { describe, expect } from 'vitest';
import { callsOf, conversationOf, sendPrompt, setUpModel } from '../e2e/support/model.ts';
import { action, openView } from '../e2e/support/panel.ts';
import { toolsHtml } from '../e2e/support/site.ts';
import { APIS, historyIn, LIST_PAGE, LONG_ANSWER, test as base } from './support/test.ts';

const test = base.extend({
  /** Opens the Prompt tab on this page, with the real model. */
  ready: ({ inspect, model }, provide) =>
    provide(async (provider, html) => {
      const { page, panel } = await inspect(html);
      panel.setDefaultTimeout(60_000);
      await setUpModel(panel, model.settings(provider));
      return { page, panel };
    }),
});

const answersIn = (panel) => conversationOf(panel).locator('.answer');
const endOf = (panel) => conversationOf(panel).locator('.run-end');

async function untilAnswered(panel, model, requests) {
  await expect.poll(() => model.exchanges.length).toBe(requests);
  await action(panel, 'prompt.send').waitFor();
  expect(await endOf(panel).allInnerTexts()).toEqual([]);
  expect(await answersIn(panel).last().innerText()).not.toBe('');
}

describe.for(APIS)('the panel on %s', (provider) => {
  test('runs a write once it is approved, and not once it is denied', async ({ ready, model }) => {
    const { page, panel } = await ready(provider, LIST_PAGE);
    model.replyWith('call', 'answer', 'call', 'answer');
    await sendPrompt(panel, 'Add milk');
    await action(panel, 'call.approve').click();
    await untilAnswered(panel, model, 2);
    expect(historyIn(model.exchanges[1])).toContain('Item 1 is on the list.');

    await sendPrompt(panel, 'Add eggs');
    await action(panel, 'call.deny').click();
    await untilAnswered(panel, model, 4);
    expect(historyIn(model.exchanges[3])).toContain('Denied');
    expect(await callsOf(panel)).toEqual(['addItem ok', 'addItem denied']);
    expect(await page.evaluate('window.items')).toHaveLength(1);
  });

  test('Stop ends a reply as it streams, and the conversation goes on', async ({
    ready,
    model,
  }) => {
    const { panel } = await ready(provider, toolsHtml());
    await sendPrompt(panel, LONG_ANSWER);
    await answersIn(panel).waitFor();
    await action(panel, 'prompt.stop').click();
    expect(await endOf(panel).getAttribute('data-end')).toBe('stopped');
    await expect.poll(() => model.exchanges).toMatchObject([{ hungUp: true }]);

    await action(panel, 'prompt.edit').click();
    await sendPrompt(panel, 'Say hello.');
    await untilAnswered(panel, model, 2);
  });

  test('explains a context overflow, and a shorter prompt then works', async ({ ready, model }) => {
    const { panel } = await ready(provider, toolsHtml());
    await sendPrompt(panel, model.overflow);
    expect(await endOf(panel).innerText()).toMatch(/context size.*too long for the model/);

    await action(panel, 'prompt.edit').click();
    await sendPrompt(panel, 'Say hello.');
    await untilAnswered(panel, model, 2);
  });
});

test("the picker lists the server's model", async ({ inspect, model }) => {
  const { panel } = await inspect(LIST_PAGE);
  const view = await openView(panel, 'Prompt');
  await view.getByRole('button', { name: 'llama.cpp' }).click();
  await view.getByLabel('Base URL').fill(model.settings().baseUrl);
  await action(panel, 'model.list').click();
  await view.getByLabel('Available models').selectOption(model.name);
  await action(panel, 'model.save').click();
  await view.getByText(`${model.name} can use this page’s 1 tool`).waitFor();
});
