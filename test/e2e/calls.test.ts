import { expect } from 'vitest';
import {
  action,
  expectOutcome,
  expectTools,
  openView,
  resultOf,
  runTool,
} from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

test('shows what was thrown, beside what an agent gets', async ({ inspect }) => {
  const { panel } = await inspect(
    toolsHtml(
      `name: 'seat', execute: function pickSeat() { throw new RangeError('seat 99 does not exist'); }`,
      `name: 'text', execute: () => Promise.reject('just text')`,
      `name: 'failure', execute: () => ({ isError: true })`,
    ),
  );
  await runTool(panel, 'seat');
  const text = await expectOutcome(panel, 'threw');
  for (const part of ['RangeError', 'seat 99 does not exist', 'pickSeat', 'UnknownError']) {
    expect(text).toContain(part);
  }
  expect(text).not.toContain('chrome-extension:');
  await runTool(panel, 'text');
  expect(await expectOutcome(panel, 'threw')).toContain('just text');
  await runTool(panel, 'failure');
  await expectOutcome(panel, 'error');
});

test('keeps the result of a tool that removes itself, and calls it once', async ({ inspect }) => {
  const { page, panel } = await inspect(`<script>
    var runs = 0;
    const controller = new AbortController();
    const execute = async () => (runs++, controller.abort(), await 0, { opened: true });
    document.modelContext.registerTool({ name: 'open', description: 'd', execute }, controller);
  </script>`);
  await runTool(panel, 'open');
  await expectTools(panel, []);
  expect(await expectOutcome(panel, 'ok')).toContain('opened');
  expect(await action(panel, 'tool.run').isDisabled()).toBe(true);
  expect(await page.evaluate('runs')).toBe(1);
});

test('keeps the result of a tool that navigates', async ({ inspect, site }) => {
  const next = site.page(toolsHtml(`name: 'next'`));
  const { panel } = await inspect(
    toolsHtml(`name: 'go', execute: () => (location.assign('${next}'), 'leaving')`),
  );
  await runTool(panel, 'go');
  await expectTools(panel, ['next']);
  expect(await expectOutcome(panel, 'ok')).toContain('leaving');
});

test('a call cut short by the removal of its frame is gone', async ({ inspect, site }) => {
  const inner = site.page(
    toolsHtml(`name: 'vanish', execute: () => new Promise(() => frameElement.remove())`),
  );
  const { panel } = await inspect(`<iframe src="${inner}"></iframe>`);
  await runTool(panel, 'vanish');
  expect(await expectOutcome(panel, 'gone')).toContain('may still have acted');
});

test('Cancel aborts the signal in the page', async ({ inspect }) => {
  const { page, panel } = await inspect(
    toolsHtml(
      `name: 'hang', execute: (_, { signal }) => new Promise(() => (window.signal = signal))`,
    ),
  );
  await runTool(panel, 'hang');
  await page.waitForFunction('window.signal');
  await action(panel, 'call.cancel').click();
  await expectOutcome(panel, 'cancelled');
  await page.waitForFunction('signal.aborted');
});

test('a tool that never answers times out at the limit that was set', async ({ inspect }) => {
  const { panel } = await inspect(toolsHtml(`name: 'hang', execute: () => new Promise(() => {})`));
  await openView(panel, 'Settings');
  await panel.getByLabel('Time limit of a call').fill('1');
  await openView(panel, 'Tools');
  await runTool(panel, 'hang');
  expect(await expectOutcome(panel, 'timeout')).toContain('No answer within 1 s');
});

test.for([
  [
    'a cycle',
    'const value = { kept: 1 }; value.self = value; return value',
    /circular[^]*"kept":1/i,
  ],
  ['a BigInt', 'return { id: 10n }', /BigInt 10/],
])('%s in a result is a failure, with a stand-in', async ([, body, expected], { inspect }) => {
  const { panel } = await inspect(toolsHtml(`name: 'odd', execute() { ${body} }`));
  await runTool(panel, 'odd');
  expect(await expectOutcome(panel, 'error')).toMatch(expected);
  expect(await resultOf(panel).innerText()).toContain('UnknownError');
});

test('the page and other agents see what they would without the probe', async ({
  browser,
  site,
  otherSite,
}) => {
  const html = `<script>
    const [seen, unhandled] = [[], []];
    addEventListener('unhandledrejection', ({ reason }) => unhandled.push(reason.name));
    addEventListener('message', () => seen.push('message'));
    const api = document.modelContext;
    class Counter {
      #name = 'count';
      description = 'Counts';
      scope = 'dropped';
      get name() { return this.#name; }
      execute(input) { return { then: (resolve) => (seen.push('then'), resolve(input)) }; }
    }
    async function look() {
      await api.registerTool(Object.freeze(new Counter()));
      api.registerTool(new Counter());
      await api.registerTool({ name: 'boom', description: 'd', execute() { throw new Error('hidden'); } });
      seen.push(await api.registerTool().catch((error) => error.message));
      for (const tool of await api.getTools()) {
        seen.push({ ...tool, window: 0, origin: 0 }, await api.executeTool(tool, { a: 1 }).catch(String));
      }
      seen.push(api.registerTool.name, api.registerTool.length, 'modelContext' in navigator, Object.keys(window).length);
      return { seen, unhandled };
    }
  </script>`;
  await browser.trust(site.origin);
  const plain = await browser.openTab(otherSite.page(html));
  const probed = await browser.openTab(site.page(html));
  await (await browser.openPanel(probed)).getByText('No tools yet').waitFor();
  const expected = await plain.evaluate('look()');
  expect(expected.unhandled).toEqual(['InvalidStateError']);
  expect(await probed.evaluate('look()')).toEqual(expected);
});
