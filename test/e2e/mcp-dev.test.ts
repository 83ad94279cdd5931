import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer as createNetServer } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, vi } from 'vitest';
import { tempFolder } from './support/cli.ts';
import { startClub } from './support/club-app.ts';
import { crashFlags, moduleOf, overStdio } from './support/mcp.ts';
import { ADD, toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const READ = 'annotations: { readOnlyHint: true }';

const TOOLS = `type Room = { name: string };
const rooms: Record<string, Room> = { a: { name: 'Attic' } };

document.modelContext.registerTool({
  name: 'rooms.find',
  description: 'Finds a room of the hotel by its letter.',
  inputSchema: { type: 'object', properties: { id: { enum: ['a', 'b'] } }, required: ['id'] },
  annotations: { readOnlyHint: true },
  async execute({ id }: { id: string }) {
    if (id !== 'a' && id !== 'b') return { isError: true, content: [] };
    if (!(await fetch('/index.html')).ok) return { isError: true, content: [] };
    return { name: rooms[id].name };
  },
});
`;

function edit(path, from, to) {
  const text = readFileSync(path, 'utf8');
  writeFileSync(path, text.replace(from, to));
}

test("an agent finds a bug in a Vite app, edits the file, reloads, and sees that it's gone", async () => {
  const html = '<!doctype html><title>Rooms</title><script type="module" src="/tools.ts"></script>';
  const root = realpathSync(tempFolder({ 'index.html': html, 'tools.ts': TOOLS }));
  // Without a watcher, the page changes only when the bridge reloads it.
  const server = { host: '127.0.0.1', port: 0, watch: null };
  const vite = await createServer({ root, configFile: false, logLevel: 'silent', server });
  onTestFinished(() => vite.close());
  const [url] = (await vite.listen()).resolvedUrls.local;
  const save = (from, to) => {
    edit(join(root, 'tools.ts'), from, to);
    vite.moduleGraph.invalidateAll();
  };
  writeFileSync(join(root, 'toolscope.config.json'), JSON.stringify({ version: 1, url }));
  const { call, names } = await overStdio(['--dev'], { cwd: root });
  const find = () => call('toolscope_call_tool', { name: 'rooms.find', arguments: { id: 'b' } });

  expect(await names()).toEqual([
    'toolscope_list_tools',
    'toolscope_call_tool',
    'toolscope_navigate',
    'toolscope_reload',
    'toolscope_page_errors',
    'toolscope_lint',
    'toolscope_check',
    'toolscope_suggest',
    'rooms_find',
  ]);
  expect((await call('toolscope_list_tools')).text).toMatch(/rooms_find \(read, .*tools\.ts:4:/);
  expect((await call('toolscope_lint')).text).toMatch(/parameter-undescribed in rooms\.find/);
  expect((await call('toolscope_check')).text).toMatch(/error throws in rooms\.find[^]*"id":"b"/);
  expect(await find()).toMatchObject({
    isError: true,
    text: expect.stringMatching(
      /^TypeError: [^]*Thrown at tools\.ts:12:[^]*> 12 \| +return[^]*GET \/index\.html 200/,
    ),
  });

  save('rooms[id].name', 'rooms[id]?.name ??');
  expect((await call('toolscope_reload')).text).toMatch(/No tools[^]*tools\.ts 500/);
  await expect
    .poll(async () => (await call('toolscope_page_errors')).text)
    .toContain('Build error');

  save('??', '?? null');
  expect((await call('toolscope_reload')).text).toContain('1 tool: rooms_find\nNo errors.');
  expect((await find()).content[0].text).toBe('{"name":null}');
  expect((await call('toolscope_check')).text).toMatch(/^No findings in 1 tool/);
});

test('an agent changes route on trusted origins only, sees errors, and outlives a crash', async ({
  site,
  otherSite,
}) => {
  let version = 1;
  site.route('/cached.js', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' })
      .end(`console.error('version %d', ${version}); null.boom;`),
  );
  const foreign = otherSite.page('<script>console.error("foreign"); throw "foreign"</script>');
  site.route('/away', (_, response) => response.writeHead(302, { location: foreign }).end());
  const tools = toolsHtml(
    `name: 'crash', ${READ}, execute: () => crash()`,
    `name: 'long', ${READ}, execute: () => 'x'.repeat(50_000)`,
    `name: 'toolscope_reload', ${READ}, execute: () => "the page's"`,
  );
  site.route(
    '/cart',
    `${tools}<script src="/cached.js"></script><iframe src="${foreign}"></iframe>`,
  );
  const home = site.page(toolsHtml(`name: 'home'`));
  const { call } = await overStdio([home, '--dev', ...crashFlags()]);
  const go = (url) => call('toolscope_navigate', { url });

  expect((await go(foreign)).text).toContain(`--trust ${otherSite.origin}`);
  expect((await go('javascript:1')).text).toContain('is not an http');
  expect(await go('/away')).toMatchObject({ isError: true, text: expect.stringContaining(home) });
  expect((await call('toolscope_navigate', { path: '/' })).text).toContain('/url');

  const { text } = await go('/cart');
  expect(text).toMatch(/Console error: version 1\n.*cached\.js:1:\d+\nUncaught TypeError/);
  expect(text).not.toContain('foreign');
  version = 2;
  expect((await call('toolscope_reload')).text).toMatch(/2 errors:\nConsole error: version 2/);
  expect((await call('toolscope_reload_2')).content[0].text).toBe("the page's");
  expect((await call('long')).text).toMatch(/^x{7999}…\nThe result was cut/);

  expect((await call('crash')).text).toContain('has crashed');
  expect((await call('toolscope_page_errors')).text).toMatch(/has crashed[^]*At .*\/cart/);
  expect((await call('long')).isError).toBe(false);
});

test('a write is checked only by name and with a yes, and a broken module is loaded anew', async () => {
  const path = moduleOf(`let saves = 0;
    export default [
      tool('a.count', () => ok(saves)),
      tool('a.save', () => ok(++saves), { sideEffect: 'write' }),
      tool('a.die', () => process.exit(9), { sideEffect: 'write' }),
    ];`);
  const answer = vi.fn(() => ({ action: 'decline' }));
  const { call } = await overStdio([path, '--dev'], { answer });
  const saves = async () => JSON.parse((await call('a_count')).content[0].text).data;

  expect((await call('toolscope_check')).text).toMatch(/a\.save was skipped: .*"tool" names it/);
  expect((await call('toolscope_call_tool', { name: 'a_save' })).text).toContain('denied');
  expect((await call('toolscope_check', { tool: 'a_save' })).text).toContain('denied');
  expect(answer.mock.calls[1][0].message).toMatch(/Check a\.save .* up to 30 times/);
  expect(await saves()).toBe(0);

  answer.mockReturnValue({ action: 'accept', content: {} });
  expect((await call('toolscope_check', { tool: 'a_save' })).text).toMatch(/in 1 tool, with [1-9]/);
  expect((await call('a_die')).text).toContain('status 9');
  expect(await saves()).toBe(0);

  edit(path, 'saves = 0', 'saves = ');
  expect(await call('toolscope_reload')).toMatchObject({
    isError: true,
    text: expect.stringContaining('SyntaxError'),
  });
  edit(path, 'saves = ', 'saves = 7');
  await call('toolscope_reload');
  expect(await saves()).toBe(7);
});

test("the config's web server runs for as long as the client stays", async () => {
  const probe = createNetServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  const url = `http://127.0.0.1:${port}/`;
  const html = toolsHtml(`name: 'who', ${READ}, execute: async () => (await fetch('/who')).text()`);
  const webServer = { command: `"${process.execPath}" server.cjs` };
  const folder = tempFolder({
    'server.cjs': `require('node:http').createServer(({ url, headers }, response) => response
      .setHeader('content-type', 'text/html')
      .end(url === '/who' ? headers['x-user'] : ${JSON.stringify(html)})).listen(${port}, '127.0.0.1');`,
    'app.json': JSON.stringify({ version: 1, url, webServer, headers: { 'X-User': 'ada' } }),
  });
  const { call, client } = await overStdio(['--portable', '--config', join(folder, 'app.json')]);
  expect((await call('who')).text).toBe('ada');
  await client.close();
  await expect.poll(() => fetch(url).catch(() => 'refused')).toBe('refused');
});

test('a reload runs the new code under a service worker that caches it', async ({ site }) => {
  site.route(
    '/cache.js',
    `oninstall = (event) => event.waitUntil(caches.open('app').then((cache) => cache.addAll(['/', '/app.js'])));
    onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => event.respondWith(caches.match(event.request).then((found) => found ?? fetch(event.request)));`,
  );
  const app = (name) =>
    site.route(
      '/app.js',
      `${ADD} navigator.serviceWorker.register('/cache.js');
    navigator.serviceWorker.ready.then(() => add('${name}'));`,
    );
  app('old_tool');
  const { call, names } = await overStdio([
    site.route('/', '<script src="/app.js"></script>'),
    '--dev',
  ]);
  await expect.poll(names).toContain('old_tool');
  for (const name of ['new_tool', 'newer_tool']) {
    app(name);
    expect(JSON.stringify(await call('toolscope_reload', {}))).toContain(`1 tool: ${name}`);
  }
});

test('an agent asks which forms have no tool, and gets the draft of one', async () => {
  const { origin, state } = await startClub();
  const { call } = await overStdio([origin, '--dev']);
  expect((await call('toolscope_suggest')).text).toMatch(/book_court: .*No tool covers it/);
  expect((await call('toolscope_suggest', { name: 'book_court' })).text).toMatch(
    /registerTool.*csrf_token/s,
  );
  expect(await call('toolscope_suggest', { name: 'other' })).toMatchObject({ isError: true });
  expect(state.writes).toEqual([]);
});
