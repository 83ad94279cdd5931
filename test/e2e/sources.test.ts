import { readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { expectOutcome, expectTools, resultOf, runTool } from './support/panel.ts';
import { test as withFlag, testWith } from './support/test.ts';

const ECHO = `{
  name: 'echo', description: 'Echoes', annotations: { consequentialHint: false }, sideEffect: 'read',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
  execute(input) { window.runs = (window.runs ?? 0) + 1; return input; },
}`;
const BOOM = `{ name: 'boom', description: 'Throws', execute() { throw new RangeError('real cause'); } }`;

async function expectEcho(page, panel, source) {
  await runTool(panel, 'echo', { '/text': 'there and back' });
  expect(await expectOutcome(panel, 'ok')).toContain('there and back');
  expect(await panel.locator('.tool-header').innerText()).toContain(source);
  expect(await page.evaluate('runs')).toBe(1);
}

const withoutFlag = testWith({ webMcp: false });

describe.for([
  ['on', withFlag],
  ['off', withoutFlag],
])('with the flag %s', ([flag, test]) => {
  test.for(['global', 'webmcp-polyfill'])('@mcp-b/%s', async (name, { inspect, site }) => {
    site.route(
      '/polyfill.js',
      readFileSync(`node_modules/@mcp-b/${name}/dist/index.iife.js`, 'utf8'),
    );
    const { page, panel } = await inspect(`<script src="/polyfill.js"></script>
      <form toolname="form" tooldescription="A form"
        onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('sent'))"><button>Send</button></form>
      <script>
        const controller = new AbortController();
        document.modelContext.registerTool(${ECHO});
        document.modelContext.registerTool(${BOOM}, controller);
      </script>`);
    await expectTools(panel, ['boom', 'echo', 'form']);
    await expectEcho(page, panel, flag === 'on' && name !== 'global' ? 'imperative' : 'polyfill');
    expect(await panel.locator('.tool-header').innerText()).toContain('read');

    await runTool(panel, 'boom');
    expect(await expectOutcome(panel, 'threw')).toContain('real cause');
    await runTool(panel, 'form');
    await resultOf(panel)
      .getByText(/waits to be submitted/)
      .waitFor();
    await page.click('button');
    expect(await expectOutcome(panel, 'ok')).toContain('sent');
    await page.evaluate('controller.abort()');
    await expectTools(panel, ['echo', 'form']);
  });

  test('the older navigator.modelContext', async ({ inspect }) => {
    const { page, panel } = await inspect(`<script>
      if (!('modelContext' in navigator)) {
        navigator.modelContext = { registerTool() {}, unregisterTool() {}, provideContext() {}, clearContext() {} };
      }
      navigator.modelContext.provideContext({ tools: [${ECHO}] });
      navigator.modelContext.registerTool(${BOOM});
    </script>`);
    await expectTools(panel, ['boom', 'echo']);
    await expectEcho(page, panel, 'polyfill');
    await page.evaluate(`navigator.modelContext.unregisterTool('echo')`);
    await expectTools(panel, ['boom']);
    await page.evaluate(`navigator.modelContext.provideContext({ tools: [${ECHO}] })`);
    await expectTools(panel, ['echo']);
    await page.evaluate('navigator.modelContext.clearContext()');
    await expectTools(panel, []);
  });
});

withoutFlag('names the flag where WebMCP is off', async ({ inspect }) => {
  const { panel } = await inspect('<p>No polyfill</p>');
  const state = panel.getByRole('tabpanel').filter({ hasText: 'WebMCP is off' });
  expect(await state.innerText()).toContain('chrome://flags/#enable-webmcp-testing');
});

withoutFlag.for(['string', 'object'])(
  'an API of the generation that takes a(n) %s',
  async (type, { inspect }) => {
    const { page, panel } = await inspect(`<script>
    const echo = ${ECHO};
    const text = ${type === 'string'};
    document.modelContext = {
      getTools: async () => [
        { name: 'echo', description: 'd', inputSchema: text ? JSON.stringify(echo.inputSchema) : echo.inputSchema },
        { name: 'bare', description: 'd' },
        ...(text ? [{ name: 'garbled', description: 'd', inputSchema: '{"type":' }] : []),
      ],
      async executeTool(tool, input) {
        const result = tool.name === 'echo' ? echo.execute(text ? JSON.parse(input) : input) : 'bare ran';
        if (typeof input !== '${type}') throw new TypeError('the wrong generation');
        return JSON.stringify(result);
      },
    };
  </script>`);
    await expectEcho(page, panel, 'polyfill');
    await runTool(panel, 'bare');
    expect(await expectOutcome(panel, 'ok')).toContain('bare ran');
    if (type === 'object') return;
    await runTool(panel, 'garbled');
    await panel.getByText('Its inputSchema is text that is not JSON').waitFor();
  },
);

withFlag.for([
  [
    'ours',
    `{ describeTools: () => [{ ...echo, execute: 0 }], callTool: (_, input) => echo.execute(input) }`,
  ],
  ['an array', '[echo]'],
  ['a Map', `new Map([['echo', { ...echo, name: undefined }]])`],
  ['an object', '{ echo: { ...echo, execute: undefined, handler: echo.execute } }'],
])('a late window.__agentTools that is %s', async ([, registry], { inspect }) => {
  const { page, panel } = await inspect(`<script>const echo = ${ECHO}</script>`);
  await panel.getByText('No tools yet').waitFor();
  await page.evaluate(`void (window.__agentTools = ${registry})`);
  await expectEcho(page, panel, 'agent-tools');
  await page.evaluate('delete window.__agentTools');
  await expectTools(panel, []);
});

withFlag('tells of a window.__agentTools of another shape', async ({ inspect }) => {
  const { panel } = await inspect(`<script>window.__agentTools = { echo() {} }</script>`);
  expect(await panel.getByText('another shape').innerText()).toContain('describeTools()');
});
