import { describe, expect } from 'vitest';
import { runCli, startCli } from '../e2e/support/cli.ts';
import { toolsHtml } from '../e2e/support/site.ts';
import { APIS, historyIn, LIST_PAGE, LONG_ANSWER, test } from './support/test.ts';

const READ = 'annotations: { readOnlyHint: true }';
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

describe.for(APIS)('toolscope prompt --provider %s', (provider) => {
  async function prompt(model, url, text, ...flags) {
    const run = await runCli(['prompt', url, text, '--json', ...model.flags(provider), ...flags]);
    expect(run.stdout, run.stderr).not.toBe('');
    return { ...run, ...JSON.parse(run.stdout) };
  }

  test("runs the model's call, and gives it the result", async ({ model, site }) => {
    model.replyWith('call', 'answer');
    const run = await prompt(model, site.page(LIST_PAGE), 'Add milk', '--yes');
    expect(run.status, run.stderr).toBe(0);
    expect(run.calls).toMatchObject([{ tool: 'addItem', outcome: 'ok' }]);
    expect(run.answer).not.toBe('');
    expect(run.warnings).toBeUndefined();
    expect(model.exchanges.map(({ body }) => body.model)).toEqual([model.name, model.name]);
    expect(historyIn(model.exchanges[1])).toContain('Item 1 is on the list.');
  });

  test('denies a write without --yes, and tells the model', async ({ model, site }) => {
    model.replyWith('call', 'answer');
    const run = await prompt(model, site.page(LIST_PAGE), 'Add milk');
    expect(run.status, run.stderr).toBe(0);
    expect(run.calls).toMatchObject([{ tool: 'addItem', outcome: 'denied' }]);
    expect(historyIn(model.exchanges[1])).toContain('Denied');
  });

  test('hangs up on Ctrl+C', async ({ model, site }) => {
    const url = site.page(toolsHtml());
    const { child, done } = startCli(['prompt', url, LONG_ANSWER, ...model.flags(provider)]);
    await expect.poll(() => model.exchanges[0]?.response).toBeTruthy();
    child.kill('SIGINT');
    expect(await done).toMatchObject({ status: 130, stdout: '' });
    await expect.poll(() => model.exchanges).toMatchObject([{ hungUp: true }]);
  });

  test('explains a context overflow, and does not retry it', async ({ model, site }) => {
    const { status, end } = await prompt(model, site.page(LIST_PAGE), model.overflow);
    expect(status).toBe(1);
    expect(end.message).toMatch(/^The server said.*context size.*too long for the model/);
    expect(model.exchanges).toHaveLength(1);
  });

  test('names the tool whose schema the server refuses', async ({ model, site }) => {
    const unanchored = `inputSchema: { type: 'object', properties: { zip: { type: 'string', pattern: '[0-9]+' } } }`;
    const url = site.page(
      toolsHtml(`name: 'first'`, `name: 'ship', ${unanchored}`, `name: 'last'`),
    );
    const { end } = await prompt(model, url, 'Ship it', '--max-steps', '1');
    expect(end.message).toMatch(/^The server said.*The tool ship was refused/);
  });

  test("sends a result's text to a model that takes no images", async ({ model, site }) => {
    const content = [
      { type: 'image', mimeType: 'image/png', data: PIXEL },
      { type: 'text', text: 'Peak month: March' },
    ];
    const chart = `name: 'chart', ${READ}, execute: () => (${JSON.stringify({ content })})`;
    model.replyWith('call', 'answer', 'answer');
    const run = await prompt(model, site.page(toolsHtml(chart)), 'Draw the chart');
    expect(run.status, run.stderr).toBe(0);
    expect(historyIn(model.exchanges.at(-1))).toContain('Peak month: March');
    // The server's Anthropic endpoint drops an image without a word. The others refuse it.
    expect(run.warnings).toEqual(
      provider === 'anthropic' ? undefined : [expect.stringContaining('without their images')],
    );
  });
});
