import { encodedMappings, TraceMap } from '@jridgewell/trace-mapping';
import { expect } from 'vitest';
import { runCli, tempFolder } from './support/cli.ts';
import { test } from './support/engine.ts';
import { kitApp, PRELUDE } from './support/kit-app.ts';
import { mappedApp } from './support/mapped-app.ts';
import { ADD } from './support/site.ts';

const framesOf = ({ stack }) => stack.split('\n').slice(1);

test.for([true, 'inline', 'dev'])(
  'stacks and registrations lead to the app’s own source (sourcemap: %s)',
  async (sourcemap, { open }) => {
    const { session, tools } = await open((await mappedApp(sourcemap)).url);
    for (const name of ['find', 'hooked']) {
      const { error, location } = await session.call(name);
      expect(framesOf(error)[0]).toContain('src/rooms.ts:6:');
      expect(location).toMatchObject({ file: 'src/rooms.ts', line: 6 });
    }
    expect(await Promise.all(tools().map((tool) => session.locate(tool)))).toMatchObject([
      { file: 'src/main.ts', line: 8 },
      { file: 'src/hooked.ts', line: 5 },
    ]);
  },
);

test('SARIF for a URL names the project’s file and line', async () => {
  const { root, url } = await mappedApp(true);
  const { stdout } = await runCli(['lint', url, '--format', 'sarif'], { cwd: root });
  const { locations } = JSON.parse(stdout).runs[0].results.find(({ message }) =>
    message.text.startsWith('find:'),
  );
  expect(locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'src/main.ts' },
    region: { startLine: 8 },
  });
});

const SCRIPT = `add('fail', () => { throw new Error('Broken'); });`;
const MAP = JSON.stringify({ version: 3, sources: ['src/app.ts'], mappings: 'AAIA' });
const pageWith = (script) => `<script>${ADD}</script><script src="${script}"></script>`;

test('a header can name the map, of a script whose address has no extension', async ({
  open,
  site,
}) => {
  const headers = { 'content-type': 'text/javascript', sourcemap: site.route('/map', MAP) };
  const script = site.route('/bundle', (_, response) =>
    response.writeHead(200, headers).end(SCRIPT),
  );
  const { session } = await open(pageWith(script));
  expect((await session.call('fail')).location).toEqual({ file: 'src/app.ts', line: 5, column: 1 });
});

test('a map that is missing, broken or not trusted changes nothing', async ({
  open,
  site,
  otherSite,
}) => {
  let strangers = 0;
  const foreign = otherSite.route('/map', (_, response) => (strangers++, response.end(MAP)));
  const addresses = [
    '/missing',
    site.route('/html', '<!doctype html>'),
    site.route('/shape', '{"version":3,"sources":7,"mappings":7}'),
    'data:application/json;base64,%%',
    foreign,
    site.route('/moved', (_, response) => response.writeHead(302, { location: foreign }).end()),
  ];
  const { session } = await open('', { trust: [site.origin] });
  for (const [index, address] of addresses.entries()) {
    const script = site.route(`/${index}.js`, `${SCRIPT}\n//# sourceMappingURL=${address}`);
    await session.goto(site.page(pageWith(script)));
    const { error, location, note } = await session.call('fail');
    expect(framesOf(error)[0], address).toContain(`${script}:1:`);
    expect([location, note]).toEqual([undefined, undefined]);
  }
  expect(strangers).toBe(0);
});

test('a page with an inline script is never asked for again', async ({ open, site }) => {
  let visits = 0;
  const url = site.route('/checkout', (_, response) => {
    visits++;
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(`<script>${ADD} ${SCRIPT}</script>`);
  });
  const { session } = await open(url);
  expect((await session.call('fail')).outcome).toBe('threw');
  await session.lint();
  expect(visits).toBe(1);
});

test('what the kit caught in a module has its stack, and the result does not', async () => {
  const source = `${PRELUDE}export default tool('rooms.find', function find() { return null.rooms; });`;
  const cwd = kitApp({ 'tools.mjs': source });
  const { stdout } = await runCli(['call', 'tools.mjs', 'rooms.find', '--json'], { cwd });
  const { error, location, result } = JSON.parse(stdout);
  expect(error.cause.name).toBe('TypeError');
  expect(location).toMatchObject({ file: 'tools.mjs', line: source.split('\n').length });
  expect(JSON.stringify(result)).not.toContain('tools.mjs');
});

/** The lines of a script that end in a comment, by that comment. */
const linesOf = (script) =>
  Object.fromEntries(script.split('\n').map((line, at) => [/\/\/ (\w+)$/.exec(line)?.[1], at + 1]));

const SHARED = `const register = (tool) => document.modelContext.registerTool({ description: 'A tool', ...tool });
const send = (path, init) => fetch(path, init);
async function api(path, init) {
  const response = await send(path, init);
  if (!response.ok) throw new Error('HTTP ' + response.status);
  return response.body.missing.field; // crash
}
const logged = (handler) => async (args) => await handler(args);
async function placeOrder() {
  await api('/missing', { method: 'POST' }); // order
}
register({ name: 'order', execute: logged(() => placeOrder()) }); // registersOrder
register({ // registersList
  name: 'list',
  execute: logged(async () => await api('/ok')), // list
});
for (const tool of [
  { name: 'first', execute() {} }, // first
  { name: 'second', execute() {} }, // second
]) register(tool);`;

test.for(['a file', 'an inline script'])(
  'the line is the tool’s own, and no shared function’s, in %s',
  async (kind, { open, site }) => {
    site.route('/ok', '{}');
    const map = { version: 3, sources: ['src/app.js'], sourcesContent: [SHARED] };
    const same = SHARED.split('\n').map((line, at) =>
      Array.from(line, (_, column) => [column, 0, at, column]),
    );
    const mappings = encodedMappings(new TraceMap({ ...map, names: [], mappings: same }));
    const code = `${SHARED}\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify({ ...map, mappings }))}\n`;
    const html =
      kind === 'a file'
        ? `<script src="${site.route('/app.js', code)}"></script>`
        : `<!doctype html>\n<p>Hi</p> <script>${code}</script>`;
    const { session, tools } = await open(html);
    const lines = linesOf(SHARED);
    const located = await Promise.all(tools().map((tool) => session.locate(tool)));
    expect(located.map(({ line }) => line)).toEqual([
      lines.first,
      lines.registersList,
      lines.registersOrder,
      lines.second,
    ]);

    const order = await session.call('order');
    expect([order.trace.requests[0].location, order.location]).toMatchObject([
      { file: 'src/app.js', line: lines.order },
      { line: lines.order },
    ]);
    // A crash is the fault of its own line, whoever called it.
    const list = await session.call('list');
    expect([list.trace.requests[0].location.line, list.location.line]).toEqual([
      lines.list,
      lines.crash,
    ]);
    const { findings } = await session.check({ yes: true, tool: 'list' });
    expect(findings[0].evidence).toContainEqual(
      expect.stringContaining(`Thrown at src/app.js:${lines.crash}:`),
    );
  },
);

test('an inline script without a map has its page as its source', async ({ site }) => {
  const html = `<!doctype html>\n<script>${ADD}\nadd('fail', () => { throw new Error('Broken'); });</script>`;
  const cwd = tempFolder({ 'index.html': html });
  const { stdout } = await runCli(['call', site.route('/', html), 'fail', '--json'], { cwd });
  expect(JSON.parse(stdout).location).toMatchObject({ file: 'index.html', line: 4 });
});

test('code that a bundle gives to eval is mapped', async ({ open, site }) => {
  const code = `${SCRIPT}\n//# sourceURL=[module]\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,${btoa(MAP)}\n//# sourceURL=webpack-internal:///./src/app.ts\n`;
  const { session } = await open(
    pageWith(site.route('/main.js', `eval(${JSON.stringify(code)});`)),
  );
  expect((await session.call('fail')).location).toEqual({ file: 'src/app.ts', line: 5, column: 1 });
});
