import { expect } from 'vitest';
import { call, script } from '../fakes/model/server.ts';
import { runCli } from './support/cli.ts';
import { expectGoodLooks } from './support/looks.ts';
import { conversationOf, expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action, openView } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const PAGE = toolsHtml(`name: 'chart', annotations: { readOnlyHint: true },
  description: 'Draws the sales. '.repeat(100),
  execute: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] })`);

test('a conversation moves between providers, with its image, a wait and a cut context', async ({
  inspect,
}) => {
  const claude = await fakeModel('anthropic', script(call('chart'), 'Claude saw it'));
  const cut = { text: 'GPT saw it', inputTokens: 50 };
  const hang = { text: 'Half way', hold: new Promise(() => {}) };
  const gpt = await fakeModel('openai-responses', script(cut, hang));
  const { panel } = await inspect(PAGE);
  const violations = [];
  panel.on(
    'console',
    (line) => /Content Security/.test(line.text()) && violations.push(line.text()),
  );

  const view = await setUpModel(panel, claude);
  await view.getByText(`results are sent to ${new URL(claude.baseUrl).host}`).waitFor();
  await sendPrompt(panel, 'Draw it');
  await expectSaid(panel, 'Claude saw it');
  await action(panel, 'prompt.model').click();
  await setUpModel(panel, gpt);
  await sendPrompt(panel, 'And you?');
  await expectSaid(panel, 'GPT saw it');
  await expectSaid(panel, 'seems to have cut the request');
  for (const fake of [claude, gpt]) {
    expect(fake.requests.at(-1).images).toEqual(['data:image/png;base64,AAAA']);
  }

  await sendPrompt(panel, 'More');
  await conversationOf(panel)
    .getByRole('timer')
    .getByText(/^\d+\ss$/)
    .waitFor();
  await action(panel, 'prompt.stop').click();
  await expect.poll(() => gpt.hangUps).toBe(1);
  expect([claude.refusals, gpt.refusals, violations]).toEqual([[], [], []]);
});

test('a preset fills in its address and set-up, and sends nothing', async ({ inspect }) => {
  const { panel } = await inspect(PAGE);
  const requests = [];
  await panel.route(/^https?:/, (route) => requests.push(route.request().url()) && route.abort());
  const view = await openView(panel, 'Prompt');
  await view.getByRole('button', { name: 'Ollama' }).press('Enter');
  expect(await view.getByLabel('Provider').inputValue()).toBe('openai');
  expect(await view.getByLabel('Base URL').inputValue()).toBe('http://localhost:11434/v1');
  await view.getByText('OLLAMA_ORIGINS').waitFor();
  await view.getByText('results are sent to localhost:11434').waitFor();
  await expectGoodLooks(panel);

  await view.getByRole('button', { name: 'OpenRouter' }).click();
  await action(panel, 'model.list').click();
  await view.getByText('Enter a key first').waitFor();
  expect(requests).toEqual([]);
});

test.for(['anthropic', 'openai-responses'])(
  'the built CLI runs a prompt on %s, and reports a cut context',
  async (provider, { site }) => {
    const fake = await fakeModel(
      provider,
      script(call('chart'), { text: 'Done', inputTokens: 50 }),
    );
    const args = ['prompt', site.page(PAGE), 'Draw it', '--json', ...fake.flags];
    const { status, stdout, stderr } = await runCli(args, { env: fake.env });
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      answer: 'Done',
      calls: [{ tool: 'chart', outcome: 'ok' }],
      warnings: [expect.stringContaining('cut the request')],
    });
    expect(stderr).toContain('cut the request');
  },
);
