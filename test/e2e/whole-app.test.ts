import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { trialToken } from '../support/trial-token.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { SERVERS } from './support/servers.ts';
import { serveShop } from './support/shop-app.ts';
import { toolsHtml } from './support/site.ts';

const CONFIG = 'toolscope.config.json';
const CONTRACT = 'toolscope.contract.json';

const test = base.extend({ ...SERVERS, shop: ({ site }, provide) => provide(serveShop(site)) });

function project(files) {
  const cwd = tempFolder(files);
  return {
    run: (args, env) => runCli(args, { cwd, env }),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    has: (name) => existsSync(join(cwd, name)),
    write: (name, text) => writeFileSync(join(cwd, name), text),
  };
}

test(
  'init and lint guard every tool of a signed-in app',
  { timeout: 300_000 },
  async ({ shop }) => {
    const { run, read } = project({ 'auth.json': shop.storageState });
    const init = await run(['init', shop.url, '--storage-state', 'auth.json', '--yes']);
    expect(init.stderr).toContain('now guards 8 tools on 6 routes');
    expect(init.stderr).toMatch(/Calling these writes.*rename/);
    expect(init.stdout).toMatch(/checkout +is irreversible, so it needs --allow-irreversible/);
    expect(new Set(shop.changes)).toEqual(new Set(['/api/rename', '/api/cart']));
    const saved = read(CONTRACT);
    expect(saved).toContain('"$from": "search#/0/id"');
    for (const live of ['tea-4711', shop.session]) expect(saved + read(CONFIG)).not.toContain(live);

    const again = await run(['init', shop.url]);
    expect(again).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('overwrites nothing'),
    });

    // The shop's data changes, one tool moves, one goes, and one gets a fault.
    shop.products = [{ id: 'coffee-815' }];
    shop.places['/account'] = ['delete_account'];
    shop.places['/account#/billing'] = ['list_invoices', 'rename'];
    shop.places['/cart'] = [];
    shop.descriptions.search = 'Finds';
    const drifted = await run(['lint', '--format', 'json']);
    expect(drifted.status).toBe(1);
    const { findings, gaps } = JSON.parse(drifted.stdout);
    const about = (tool, rule) => findings.filter((f) => f.tool === tool && f.rule === rule);
    expect(gaps).toBeUndefined();
    expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { tool: 'checkout', message: 'The tool was removed.' },
    ]);
    expect(about('rename', 'contract-drift')).toMatchObject([
      { message: 'The tool moved from /account.', routes: ['/account#/billing'] },
    ]);
    expect(about('search', 'description-too-short')).toMatchObject([
      { routes: ['/', '/ after search'] },
    ]);

    shop.isExpired = true;
    const expired = await run(['lint', '--update']);
    expect(expired.status).toBe(1);
    expect(expired.stdout).toMatch(/ended on \/login.*expired/);
    expect(read(CONTRACT)).toBe(saved);

    shop.isExpired = false;
    expect(await run(['lint', '--update'])).toMatchObject({ status: 0 });
    expect(read(CONTRACT)).not.toContain('checkout');
  },
);

test('map sends no write, and its JSON is a contract for each route', async ({ shop }) => {
  const { run, write } = project({ 'login.mjs': shop.setup });
  const login = ['--setup', 'login.mjs'];
  const { status, stdout } = await run(['map', shop.url, '--json', ...login]);
  expect(status).toBe(0);
  const { routes, skipped, gaps } = JSON.parse(stdout);
  expect(routes).toMatchObject([
    { path: '/', tools: ['open_product', 'search'] },
    { path: '/account', tools: ['delete_account', 'rename'] },
    { path: '/account#/billing', tools: ['list_invoices'] },
    { path: '/', tools: ['filter', 'open_product', 'search'] },
    { path: '/', leadsTo: '/products/:id', tools: ['add_to_cart'] },
    { path: '/', leadsTo: '/cart', tools: ['checkout'] },
  ]);
  expect(skipped.links).toEqual([
    { path: '/account/delete', reason: 'may delete something' },
    { path: '/leave', reason: 'may sign out' },
    { path: '/missing', reason: 'answers with HTTP 404' },
  ]);
  expect({ gaps, changes: shop.changes }).toEqual({ changes: [] });

  write('map.json', stdout);
  const account = [`${shop.url}account`, '--against', 'map.json', '--fail-on-gaps'];
  const lint = await run(['lint', ...account, ...login]);
  expect(lint.stdout).not.toContain('contract-drift');
  expect(lint.status).toBe(0);
});

test('init writes nothing for a login page', async ({ shop }) => {
  const { run, has } = project();
  const { status, stderr } = await run(['init', shop.url]);
  expect(stderr).toContain('ended on /login');
  expect([status, has(CONFIG), has(CONTRACT)]).toEqual([1, false, false]);
});

test("the config's header goes to its own app only", async ({ site, otherSite }) => {
  const seen = {};
  const serve = (each, name) =>
    each.route('/', ({ headers }, response) => {
      seen[name] = headers['x-preview'];
      const trial = trialToken({ origin: 'https://shop.example:443', expiry: 1 });
      response.writeHead(200, { 'content-type': 'text/html', 'origin-trial': trial });
      response.end(toolsHtml(`name: '${name}'`));
    });
  const [url, other] = [serve(site, 'own'), serve(otherSite, 'other')];
  const config = { url, headers: { 'X-Preview': '${PREVIEW}' } };
  const { run } = project({ [CONFIG]: JSON.stringify(config) });
  const env = { PREVIEW: 'pr3v13w-0123456789' };

  const unset = await run(['tools']);
  expect(unset).toMatchObject({ status: 2, stderr: expect.stringContaining('variable PREVIEW') });
  expect((await run(['tools'], env)).stdout).toMatch(/own.*on \//s);
  const lint = await run(['lint', other], env);
  expect(lint.stdout).toContain('token for https://shop.example expired on 1970-01-01');
  expect(seen).toEqual({ own: env.PREVIEW, other: undefined });
});

test('webServer runs for the command, and code scanning gets the contract as its file', async ({
  otherSite,
}) => {
  // The port of a server that has closed is free for the config's own.
  const { port } = new URL(otherSite.origin);
  otherSite.close();
  const html = toolsHtml(`name: 'a', description: 'Adds'`);
  const { run } = project({
    'serve.cjs': `require('node:http').createServer((_, response) => response.end(${JSON.stringify(html)})).listen(${port}, '127.0.0.1');`,
    [CONFIG]: JSON.stringify({
      url: otherSite.origin,
      webServer: { command: `"${process.execPath}" serve.cjs` },
      contract: CONTRACT,
    }),
  });
  const { status, stdout, stderr } = await run(['lint', '--update', '--format', 'sarif']);
  expect(stderr).toContain(`Wrote ${CONTRACT}`);
  expect(status).toBe(0);
  expect(JSON.parse(stdout).runs[0].results).toMatchObject([
    {
      ruleId: 'description-too-short',
      message: { text: expect.stringContaining('(on /)') },
      locations: [
        { physicalLocation: { artifactLocation: { uri: CONTRACT }, region: { startLine: 6 } } },
      ],
    },
  ]);
  await expect(fetch(otherSite.origin)).rejects.toThrow('fetch failed');
});
