import { onTestFinished } from 'vitest';
import { startFakeModel } from '../../fakes/model/server.ts';
import { action, openView } from './panel.ts';

/** A provider's fake that closes with the test. See test/fakes/model/server.ts. */
export async function fakeModel(provider, brain) {
  const fake = await startFakeModel(provider, brain);
  onTestFinished(() => fake.close());
  return fake;
}

/** Opens the Prompt tab of a panel that has no key yet, and enters the fake there. */
export async function setUpModel(panel, { provider, baseUrl, apiKey, model }) {
  const view = await openView(panel, 'Prompt');
  await view.getByLabel('Provider').selectOption(provider);
  await view.getByLabel('Base URL').fill(baseUrl);
  await view.getByLabel('API key').fill(apiKey);
  await view.getByRole('textbox', { name: 'Model', exact: true }).fill(model);
  await action(panel, 'model.save').click();
  return view;
}

export async function sendPrompt(panel, text) {
  await panel.getByRole('textbox', { name: 'Prompt', exact: true }).fill(text);
  await action(panel, 'prompt.send').click();
}

export const conversationOf = (panel) => panel.getByRole('log', { name: 'Conversation' });

/** Waits until the conversation shows these words. */
export const expectSaid = (panel, words, options) =>
  conversationOf(panel).getByText(words).last().waitFor(options);

/** The call cards, as "tool outcome". */
export const callsOf = (panel) =>
  panel
    .locator('.call-card')
    .evaluateAll((cards) => cards.map(({ dataset }) => `${dataset.tool} ${dataset.outcome}`));
