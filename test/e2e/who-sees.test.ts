import { expect } from 'vitest';
import { bundle } from './support/bundle.ts';
import { runCli } from './support/cli.ts';
import { expectGoodLooks } from './support/looks.ts';
import { selectTool } from './support/panel.ts';
import { ADD, toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const TOOL = `{ name: 'roll', description: 'Rolls one die with six sides', execute: () => 4 }`;
const FORM =
  '<form toolname="stop" tooldescription="Finds a bus stop by its name" toolautosubmit><input name="at" toolparamdescription="The stop"></form>';
const POLYFILL = `<script>Object.defineProperty(navigator, 'modelContext', { value: { registerTool() {} } }); navigator.modelContext.registerTool(${TOOL})</script>`;
const script = (code) => `<script>${code}</script>`;

async function lint(url, rule, ...flags) {
  const { findings } = JSON.parse(
    (await runCli(['lint', url, '--format', 'json', ...flags])).stdout,
  );
  return findings
    .filter((finding) => finding.rule === rule)
    .map(({ tool = '', message }) => `${tool}: ${message}`);
}

test.for([
  ['a polyfill of its own', POLYFILL, [/^roll: Only the page's polyfill/]],
  [
    'the removed API beside a form',
    FORM + script(`if ('modelContext' in navigator) navigator.modelContext.registerTool(${TOOL})`),
    [/Chrome has removed/],
  ],
  [
    'the removed API before the new one',
    script(`navigator.modelContext?.registerTool(${TOOL})`) + toolsHtml(`name: 'a'`),
    [/Chrome has removed/],
  ],
  [
    'the removed API as a first choice',
    script(`(navigator.modelContext ?? document.modelContext).registerTool(${TOOL})`),
    [],
  ],
  [
    'a question about both',
    script(
      `if ('modelContext' in navigator || 'modelContext' in document) setTimeout(() => document.modelContext.registerTool(${TOOL}))`,
    ),
    [],
  ],
  ['__agentTools', script(`window.__agentTools = [${TOOL}]`), []],
])('lint knows what the browser lacks with %s', async ([, html, expected], { site }) => {
  expect(await lint(site.page(html), 'not-in-browser')).toEqual(
    expected.map((pattern) => expect.stringMatching(pattern)),
  );
});

test('tools says who sees each tool, and why one that is lost is', async ({ site }) => {
  const { stdout } = await runCli(['tools', site.page(POLYFILL + FORM)]);
  expect(stdout).toMatch(
    /roll.*Seen by MCP clients, page scripts\n +Not by Chrome or ChatGPT: Only the page's polyfill has it\. Register it with document\.modelContext/s,
  );
  expect(stdout).toMatch(
    /stop.*Seen by Chrome, MCP clients\n +Not by ChatGPT: It finds no forms \(second-hand, from September 2026\)/s,
  );
  const lost =
    script('Boolean(document.modelContext)') +
    script(`navigator.modelContext?.registerTool(${TOOL})`);
  expect((await runCli(['tools', site.page(lost)])).stdout).toContain('which Chrome has removed');
});

test('so does the panel', async ({ inspect }) => {
  const { page, panel } = await inspect(POLYFILL + FORM);
  await selectTool(panel, 'stop');
  await page.reload();
  await selectTool(panel, 'roll');
  await panel.getByText('Seen by MCP clients, page scripts').click();
  expect(await panel.locator('.seen-by li').first().innerText()).toMatch(
    /Chrome\s+Only the page's polyfill has it/,
  );
  await expectGoodLooks(panel);
});

test('--client chatgpt flags forms, frames, a long list, and tools that need more of the API', async ({
  site,
}) => {
  const needy = script(
    `${ADD} add('plain'); document.modelContext.addEventListener('toolchange', () => {}); add('needy');`,
  );
  const url = site.page(
    `${FORM}${needy}<iframe src="${site.page(toolsHtml(`name: 'framed'`))}"></iframe>`,
  );
  expect(await lint(url, 'client-limits')).toEqual([]);
  expect((await lint(url, 'client-limits', '--client', 'chatgpt')).sort()).toEqual([
    expect.stringMatching(/^framed: ChatGPT finds no tools in frames \(second-hand/),
    expect.stringMatching(/^needy: .*only registerTool.*addEventListener is not a function/),
    expect.stringMatching(/^stop: ChatGPT finds no forms/),
  ]);
  const many = site.page(script(`${ADD} for (let n = 0; n < 89; n++) add('t' + n)`));
  expect(await lint(many, 'client-limits', '--client', 'chatgpt')).toEqual([
    expect.stringContaining('and this has 89'),
  ]);
  expect((await runCli(['lint', many, '--client', 'chat'])).stderr).toContain(
    'Give one of chatgpt',
  );
});

test("another SDK's name for a field is an error", async ({ site }) => {
  const url = site.page(toolsHtml(`name: 'find', parameters: { type: 'object' }, version: 2`));
  expect(await lint(url, 'field-misnamed')).toEqual([
    'find: The browser drops the field "parameters". Name it "inputSchema".',
  ]);
});

test('a call says so when React has put a checkbox back', async ({ site }) => {
  const app = await bundle(`
    import { createElement as h, useState } from 'react';
    import { createRoot } from 'react-dom/client';
    function Order() {
      const [gift, setGift] = useState(false);
      const onSubmit = (event) => (event.preventDefault(), event.nativeEvent.respondWith(Promise.resolve({ gift })));
      return h('form', { toolname: 'order', tooldescription: 'Orders', toolautosubmit: '', onSubmit },
        h('input', { type: 'checkbox', name: 'gift', checked: gift, onChange: ({ target }) => setGift(target.checked) }), h('button'));
    }
    createRoot(document.querySelector('main')).render(h(Order));`);
  const url = site.page(`<main></main><script src="${site.route('/app.js', app)}"></script>`);
  const { result, note } = JSON.parse(
    (await runCli(['call', url, 'order', '{"gift": true}', '--json'])).stdout,
  );
  expect(result).toEqual({ gift: false });
  expect(note).toContain('The form sent "gift" as false, though it was given true');
});
