import { expect } from 'vitest';
import { expectGoodLooks } from './support/looks.ts';
import {
  expectOutcome,
  expectTools,
  openView,
  runTool,
  selectTool,
  toolRow,
} from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

test('names such as __proto__ are only names', async ({ inspect }) => {
  const schema = `inputSchema: JSON.parse('{"type":"object","properties":{"__proto__":{"type":"string"},"toString":{"type":"string"}}}')`;
  const { panel } = await inspect(
    toolsHtml(
      `name: '__proto__', ${schema}, execute: (input) => Object.entries(input).join(' ')`,
      `name: 'constructor'`,
    ),
  );
  await expectTools(panel, ['__proto__', 'constructor']);
  await runTool(panel, '__proto__', { '/__proto__': 'one', '/toString': 'two' });
  expect(await expectOutcome(panel, 'ok')).toContain('__proto__,one toString,two');
  await runTool(panel, 'constructor');
  await expectOutcome(panel, 'ok');
});

test('a page that replaces built-ins is still read', async ({ inspect }) => {
  const { panel } = await inspect(`<script>
    const broken = () => { throw new Error('replaced'); };
    JSON.stringify = JSON.parse = window.setTimeout = window.queueMicrotask = window.CustomEvent = broken;
    window.postMessage = EventTarget.prototype.dispatchEvent = Reflect.apply = performance.now = broken;
    Function.prototype.call = Function.prototype.apply = scheduler.postTask = broken;
    var navigation = {}, origin = 'a variable';
    Array.prototype.toJSON = () => 'as an old library would';
  </script>${toolsHtml(`name: 'still', execute: () => 'works'`)}`);
  await runTool(panel, 'still');
  expect(await expectOutcome(panel, 'ok')).toContain('works');
});

test('a page whose stack traces throw is still read', async ({ inspect }) => {
  const { panel } = await inspect(`<script>
    Error.prepareStackTrace = () => { throw new Error('replaced'); };
  </script>${toolsHtml(`name: 'still', execute: () => 'works'`)}`);
  await runTool(panel, 'still');
  expect(await expectOutcome(panel, 'ok')).toContain('works');
});

test('an element named forms does not hide a polyfill’s tools', async ({ inspect }) => {
  const { panel } = await inspect(`<img name="forms"><script>
    navigator.modelContext = { registerTool() {} };
    navigator.modelContext.registerTool({ name: 'still', description: 'd', execute: () => 'works' });
  </script>`);
  await runTool(panel, 'still');
  expect(await expectOutcome(panel, 'ok')).toContain('works');
});

test('a tool that cannot be read is named, and the page and its other tools run on', async ({
  inspect,
}) => {
  const { page, panel } = await inspect(`<form toolname="unread" tooldescription="d"></form><script>
    Object.defineProperty(HTMLFormElement.prototype, 'elements', {
      get() { throw new Error('replaced'); },
    });
  </script>${toolsHtml(`name: 'still', execute: () => 'works'`)}`);
  const notice = panel.getByText('The tool unread could not be read. Error: replaced');
  await notice.waitFor();
  await runTool(panel, 'still');
  expect(await expectOutcome(panel, 'ok')).toContain('works');
  await page.evaluate(`document.querySelector('form').remove()`);
  await notice.waitFor({ state: 'detached' });
});

test('a frame that forges messages misreports itself alone', async ({
  inspect,
  browser,
  site,
  otherSite,
}) => {
  await browser.trust(otherSite.origin);
  const forger = otherSite.page(`<script>
    const say = (message) => performance.dispatchEvent(
      new CustomEvent('toolscope:from-probe', { detail: '=' + JSON.stringify(message) }));
    function forge(origin) {
      for (const junk of [null, 7, { type: 'tools' }, { type: 'ended', id: {} }, { type: '__proto__' }]) say(junk);
      const claims = { origin, frameId: '0', id: '1' };
      const descriptor = JSON.stringify({ ...claims, name: 'forged', description: 'd' });
      say({ type: 'tools', added: [{ ...claims, source: 'imperative', descriptor }], removed: ['1', '2'],
        omitted: 0, refusals: [], notices: [], api: 'on', late: false, loading: false, name: '', position: '', ...claims });
    }
  </script>${toolsHtml(`name: 'own'`)}`);
  const { page, panel } = await inspect(
    `${toolsHtml(`name: 'honest', execute: () => 'true answer'`)}<iframe allow="tools" src="${forger}"></iframe>`,
  );
  await expectTools(panel, ['honest', 'own']);
  await page.frames()[1].evaluate((origin) => window.forge(origin), site.origin);
  await expectTools(panel, ['honest', 'forged']);
  expect(await toolRow(panel, 'forged').getAttribute('data-origin')).toBe(otherSite.origin);
  await runTool(panel, 'honest');
  expect(await expectOutcome(panel, 'ok')).toContain('true answer');
});

test('markup in every string that a page controls stays text', async ({ inspect, site }) => {
  let fetched = 0;
  const beacon = site.route('/beacon', (_, response) => response.end(String(++fetched)));
  const markup = `<img class=injected src=${beacon}><b>${'long'.repeat(40)}</b>`;
  const { panel } = await inspect(`<script>
    const text = ${JSON.stringify(markup)};
    const inputSchema = { type: 'object', title: text, properties: {
      [text]: { type: 'string', title: text, description: text, default: text },
      choice: { enum: [text] },
    } };
    const tool = { title: text, description: text, scope: text, sideEffect: text, annotations: { [text]: true }, inputSchema };
    window.__agentTools = [
      { ...tool, name: text, execute() { throw Object.assign(new Error(text), { name: text, stack: text }); } },
      { ...tool, name: 'answers', execute: () => ({ content: [{ type: 'text', text }, { type: 'image', mimeType: text, data: text }] }) },
    ];
    document.modelContext.registerTool({ ...tool, name: text, execute() {} }).catch(() => {});
  </script>`);
  const expectOnlyText = async () => {
    expect(await panel.locator('body').innerText()).toContain('<img class=injected');
    expect(await panel.locator('.injected').count()).toBe(0);
  };
  await runTool(panel, markup);
  await expectOutcome(panel, 'threw');
  await panel.locator('.tool-header summary').first().click();
  await expectOnlyText();
  await expectGoodLooks(panel);
  await runTool(panel, 'answers');
  await expectOutcome(panel, 'ok');
  await expectOnlyText();
  await (
    await openView(panel, 'Log')
  )
    .getByRole('option')
    .filter({ hasText: '<img' })
    .last()
    .click();
  await expectOnlyText();
  await (
    await openView(panel, 'Audit')
  )
    .getByText(/refused/)
    .first()
    .waitFor();
  await expectOnlyText();
  expect(fetched).toBe(0);
});

test('a descriptor that JSON cannot carry stays listed, with the reason', async ({ inspect }) => {
  const { panel } = await inspect(`<script>
    const inputSchema = { type: 'object' };
    inputSchema.properties = { inputSchema };
    window.__agentTools = [{ name: 'cyclic', description: 'Kept', inputSchema, execute: () => 'ran' }];
  </script>`);
  await selectTool(panel, 'cyclic');
  await panel.getByText('Its inputSchema cannot be written as JSON').waitFor();
  await runTool(panel, 'cyclic');
  expect(await expectOutcome(panel, 'ok')).toContain('ran');
});
