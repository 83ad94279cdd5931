// A project of the library, in this process.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect, onTestFinished } from 'vitest';
import { openProject } from '../../src/node/index.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { SERVERS } from './support/servers.ts';
import { serveShop } from './support/shop-app.ts';
import { toolsHtml } from './support/site.ts';

const CONFIG = 'toolscope.config.json';
const CONTRACT = 'toolscope.contract.json';

const test = base.extend({ ...SERVERS, shop: ({ site }, provide) => provide(serveShop(site)) });

async function opened(config, files) {
  const cwd = tempFolder({ [CONFIG]: JSON.stringify(config), ...files });
  const project = await openProject(join(cwd, CONFIG));
  onTestFinished(() => project.close());
  return { project, cwd };
}

const openShop = (shop, files) =>
  opened(
    {
      url: shop.url,
      storageState: 'auth.json',
      contract: CONTRACT,
      routes: [{ path: '/' }, { path: '/account' }],
    },
    { 'auth.json': shop.storageState, ...files },
  );

test('lint keeps the contract of every route, and gives what the command prints', async ({
  shop,
}) => {
  const { project, cwd } = await openShop(shop);
  expect((await project.tools()).routes).toMatchObject([
    { path: '/', tools: ['open_product', 'search'] },
    { path: '/account', tools: ['delete_account', 'rename'] },
  ]);
  expect(await project.lint({ update: true })).toMatchObject({ verdict: 'pass' });
  expect(readFileSync(join(cwd, CONTRACT), 'utf8')).toContain('delete_account');

  shop.places['/account'] = ['rename'];
  const drifted = await project.lint();
  expect(drifted.verdict).toBe('fail');
  expect(drifted.findings).toContainEqual(
    expect.objectContaining({ tool: 'delete_account', message: 'The tool was removed.' }),
  );
  const { status, stdout } = await runCli(['lint', '--format', 'json'], { cwd });
  expect([status, JSON.parse(stdout)]).toEqual([1, drifted]);
});

test('check, map and evals use the login, and write nothing', async ({ shop }) => {
  const cases = [
    {
      name: 'Finds tea',
      messages: [{ role: 'user', type: 'message', content: 'Find tea' }],
      expectedCall: [{ functionName: 'search', arguments: { text: 'tea' } }],
    },
  ];
  const { project, cwd } = await openShop(shop, { 'evals.json': JSON.stringify(cases) });

  const checked = await project.check({ tool: 'search' });
  expect(checked).toMatchObject({ verdict: 'fail', tools: [{ name: 'search' }], writes: [] });
  // The shop registers its filter again at each search.
  expect(checked.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { tool: 'filter', rule: 'registration-refused' },
  ]);
  const mapped = await project.map();
  expect(mapped.routes.map(({ path }) => path)).toContain('/account#/billing');
  const evals = await project.evals(join(cwd, 'evals.json'), { smoke: true });
  expect(evals).toMatchObject({ verdict: 'pass', passed: 1, failed: 0 });

  expect(shop.changes).toEqual([]);
  expect(JSON.stringify([checked, mapped, evals])).not.toContain(shop.session);
});

test('the web server is started once, and ends with the project', async ({ site }) => {
  // The port of a server that has closed is free for the config's own.
  site.close();
  const html = JSON.stringify(toolsHtml(`name: 'a'`));
  const server = `require('node:fs').appendFileSync('starts', 'x');
    require('node:http').createServer((_, response) => response.end(${html})).listen(${new URL(site.origin).port}, '127.0.0.1');`;
  const { project, cwd } = await opened(
    { url: site.origin, webServer: { command: `"${process.execPath}" serve.cjs` } },
    { 'serve.cjs': server },
  );
  expect(existsSync(join(cwd, 'starts'))).toBe(false);
  for (const { tools } of await Promise.all([project.tools(), project.tools()]))
    expect(tools).toMatchObject([{ name: 'a' }]);
  expect(readFileSync(join(cwd, 'starts'), 'utf8')).toBe('x');

  await project.close();
  await expect(fetch(site.origin)).rejects.toThrow('fetch failed');
  await expect(project.tools()).rejects.toThrow('The project is closed.');
});

test('a run that is stopped rejects, and the project stays open', async ({ site }) => {
  const stop = new AbortController();
  const url = site.route('/', () => stop.abort(new Error('Enough')));
  const { project } = await opened({ url });
  await expect(project.lint({ signal: stop.signal })).rejects.toThrow('Enough');
  site.route('/', toolsHtml(`name: 'a'`));
  expect((await project.tools()).tools).toMatchObject([{ name: 'a' }]);
});

test('bad input is refused before a browser starts', async ({ site }) => {
  await expect(openProject(join(tempFolder(), CONFIG))).rejects.toThrow(CONFIG);
  await expect(opened({})).rejects.toThrow('has no "url"');
  const { project } = await opened({ url: site.origin });
  await expect(project.lint({ rules: { nonsense: 'off' } })).rejects.toThrow('nonsense');
  await expect(project.evals('evals.json', { runs: 0 })).rejects.toThrow('"runs" must be');
});
