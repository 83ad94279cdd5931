import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { test as base, expect, onTestFinished } from 'vitest';
import { describeDetour } from '../../src/core/tools/detour.ts';
import { findChrome } from '../../src/node/browser/find-chrome.ts';
import { launchChrome } from '../../src/node/browser/launch.ts';
import { openSession } from '../../src/node/open-session.ts';
import { OFFLINE } from './support/browser.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { startOpen } from './support/open.ts';
import { ADD, startSite, toolsHtml } from './support/site.ts';

const TOKEN = 's3ss10n-0123456789abcdef';
const html = { 'content-type': 'text/html' };

const siteFixture = async ({}, provide) => {
  const site = await startSite();
  await provide(site);
  site.close();
};

const test = base.extend({
  site: siteFixture,
  otherSite: siteFixture,
  /** The address of a page that sends whoever has no session cookie to /login. */
  account: async ({ site }, provide) => {
    site.route(
      '/login',
      `${toolsHtml(`name: 'signIn'`)}<form action="/enter"><button>Enter</button></form>`,
    );
    site.route('/enter', (_, response) =>
      response
        .writeHead(302, { 'set-cookie': `sid=${TOKEN}; HttpOnly`, location: '/account' })
        .end(),
    );
    const page = toolsHtml(
      `name: 'theme', execute: () => localStorage.theme ?? 'none'`,
      `name: 'signOut', execute: async () => (localStorage.clear(), (await fetch('/leave')).status)`,
    );
    site.route('/leave', (_, response) =>
      response.writeHead(200, { 'set-cookie': 'sid=; Max-Age=0' }).end(),
    );
    await provide(
      site.route('/account', ({ headers }, response) =>
        headers.cookie?.includes(TOKEN)
          ? response.writeHead(200, html).end(page)
          : response.writeHead(302, { location: '/login?next=/account' }).end(),
      ),
    );
  },
});

async function opened(url, options) {
  const session = await openSession(url, options);
  onTestFinished(() => session.close());
  return session;
}

const namesOf = async (session) => (await session.tools()).map(({ name }) => name);
const logIn = ({ page }, origin) => page.goto(`${origin}/enter`);

test('a login redirect is a gap, and a storage state gets past it, at each restart too', async ({
  account,
  site,
}) => {
  const loggedOut = await runCli(['lint', account, '--fail-on-gaps']);
  expect(loggedOut.status).toBe(1);
  expect(loggedOut.stdout).toContain('/account ended on /login');

  const state = {
    cookies: [{ name: 'sid', value: TOKEN, domain: '127.0.0.1', path: '/', expires: -1 }],
    origins: [{ origin: site.origin, localStorage: [{ name: 'theme', value: 'dark' }] }],
  };
  const storageState = join(tempFolder({ 'auth.json': JSON.stringify(state) }), 'auth.json');
  const session = await opened(account, { storageState });
  expect(session.gaps()).toEqual([]);
  const fork = await session.fork({ isolated: true });
  await session.call('signOut');
  expect((await fork.call('theme')).result).toBe('dark');
  await session.restart();
  expect((await session.call('theme')).result).toBe('dark');
  expect(session.masker.text(`cookie ${TOKEN}`)).not.toContain(TOKEN);
});

test.for([
  ['http://a.test/shop', 'http://a.test/shop/?ref=1#top', undefined, undefined],
  ['http://a.test/index.html', 'http://a.test/#/', undefined, undefined],
  ['http://a.test/', 'http://a.test/en/', '/en', undefined],
  ['http://a.test/', 'http://a.test/login', '/en', 'ended on /login, not on /en'],
  [
    'http://a.test/#/orders',
    'http://a.test/#/login?next=x',
    undefined,
    '/#/orders ended on /#/login,',
  ],
  [
    'http://ann:pw@a.test/?key=1',
    'http://b.test/?code=2',
    undefined,
    'http://a.test/ ended on http://b.test/,',
  ],
])('from %s to %s, expecting %s', ([asked, landed, redirectsTo, words]) => {
  expect(describeDetour(asked, landed, redirectsTo)).toEqual(
    words && expect.stringContaining(words),
  );
});

test('a setup module logs in and mocks, before the target and each restart', async ({
  account,
  site,
}) => {
  const cwd = tempFolder({
    'login.mjs': `export default async ({ page }) => {
      await page.route('**/leave', (route) => route.fulfill({ status: 299 }));
      await page.goto('${site.origin}/login');
      await page.click('button');
      await page.waitForURL('**/account');
    };`,
  });
  const session = await opened(account, { setup: join(cwd, 'login.mjs') });
  await session.restart();
  expect(await session.call('signOut')).toMatchObject({ result: 299 });
});

test('a profile keeps a session cookie', async ({ account, site }) => {
  const profile = tempFolder();
  await (await opened(account, { profile, setup: (given) => logIn(given, site.origin) })).close();
  expect(await namesOf(await opened(account, { profile }))).toEqual(['signOut', 'theme']);
});

test('`open --save-storage` writes a login that --storage-state takes', async ({
  account,
  site,
  skip,
}) => {
  skip(process.platform !== 'linux', 'it stands in for a display on Linux');
  const home = tempFolder();
  const storageState = join(home, 'auth.json');
  const browser = await startOpen([account, '--save-storage', storageState], { home });
  await logIn(browser, site.origin);
  await browser.page.evaluate(`localStorage.theme = 'sepia'`);
  await browser.stop();
  expect(statSync(storageState).mode & 0o777).toBe(0o600);
  expect(await (await opened(account, { storageState })).call('theme')).toMatchObject({
    result: 'sepia',
  });
});

test('a header goes to trusted origins only, across redirects too, and into no report', async ({
  site,
  otherSite,
}) => {
  const seen = [];
  const note = (name, then) => (request, response) => {
    seen.push(`${name} ${request.headers.authorization ?? 'none'}`);
    then(response, request);
  };
  const redirect = (location) => (response) => response.writeHead(302, { location }).end();
  const away = otherSite.route('/away', note('away', redirect(`${site.origin}/home`)));
  const image = otherSite.route(
    '/pixel',
    note('pixel', (response) => response.end()),
  );
  site.route(
    '/home',
    note('home', (response, { headers }) =>
      response
        .writeHead(200, html)
        .end(
          `<img src="${image}">${toolsHtml(`name: 'a', description: '${headers.authorization}', inputSchema: { type: 'object', requred: '${TOKEN}' }`, `name: '${TOKEN} '`)}`,
        ),
    ),
  );
  const start = site.route('/start', note('start', redirect(away)));
  const { stdout, stderr } = await runCli([
    'lint',
    start,
    '--header',
    `Authorization: Bearer ${TOKEN}`,
  ]);
  expect(seen).toEqual([
    `start Bearer ${TOKEN}`,
    'away none',
    `home Bearer ${TOKEN}`,
    'pixel none',
  ]);
  expect(stdout).toContain('registration-refused');
  expect(stdout + stderr).not.toContain(TOKEN);
});

test('a self-signed certificate names the flag that accepts it', async ({ skip }) => {
  const cwd = tempFolder();
  try {
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=dev -keyout key -out cert';
    execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
  } catch {
    skip('it needs openssl to make a certificate');
  }
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const server = createServer({ key, cert }, (_, response) =>
    response.writeHead(200, html).end(toolsHtml(`name: 'safe'`)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `https://127.0.0.1:${server.address().port}/`;
  await expect(openSession(url)).rejects.toThrow(/ERR_CERT.*--ignore-https-errors/);
  expect(await namesOf(await opened(url, { ignoreHttpsErrors: true }))).toEqual(['safe']);
});

test("with --cdp it uses a tab of its own, and leaves the user's tabs and storage alone", async ({
  account,
  site,
}) => {
  const profile = tempFolder();
  const flags = [OFFLINE, '--remote-debugging-port=0', '--password-store=basic'];
  const users = await launchChrome({ chrome: await findChrome(), sandbox: false, profile, flags });
  onTestFinished(() => users.close());
  const [page] = users.pages();
  await logIn({ page }, site.origin);
  const headers = [];
  const plain = site.route('/plain', (request, response) => {
    headers.push(request.headers['x-preview']);
    response.writeHead(200, html).end();
  });

  const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
  const session = await opened(account, { cdp: port, header: 'X-Preview: on' });
  await session.restart();
  expect([session.sharesStorage, await namesOf(session)]).toEqual([true, ['signOut', 'theme']]);
  await page.goto(plain);
  await session.goto(plain);
  expect(headers).toEqual([undefined, 'on']);
  expect(await page.evaluate('String(fetch)')).toBe('function fetch() { [native code] }');

  // A rehearsal has a copy of the login, and signing out there leaves the user signed in.
  await session.goto(account);
  expect(await session.call('signOut', {}, { rehearse: true })).toMatchObject({
    outcome: 'ok',
    rehearsed: true,
  });

  await session.close();
  await expect.poll(() => users.pages()).toEqual([page]);
  expect(await users.cookies()).toMatchObject([{ value: TOKEN }]);
});

test('--after makes its calls first, and --submit submits a form that waits', async ({ site }) => {
  const form = `<form toolname="book" tooldescription="Book a table" onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(who.value + ' at ' + table))"><input name="who"><button>Book</button></form>`;
  const url = site.page(`<script>${ADD}
    add('pick', (input) => { window.table = input.table; setTimeout(() => (document.body.innerHTML = ${JSON.stringify(form).replaceAll('/', '\\/')}), 50); });
  </script><p>Tables`);
  const { status, stdout } = await runCli([
    'call',
    url,
    'book',
    '{"who": "ann"}',
    '--after',
    'pick {"table": 4}',
    '--submit',
    '--json',
  ]);
  expect([status, JSON.parse(stdout).result]).toEqual([0, 'ann at 4']);
});

test.for([
  [{ header: `Bearer ${TOKEN}` }, /^A header must be written as "Name: value"\.$/],
  [{ header: 'X-Key: a\r\nHost: b' }, /one line/],
  [{ storageState: 'package.json' }, /package\.json is not a storage state/],
  [{ setup: 'missing.mjs' }, /no such file/],
  [{ setup: 'src/core/base/limits.ts' }, /must have a default export/],
  [{ profile: 'a', cdp: 'chrome' }, /Use one of them/],
])('%j is refused before a browser starts', async ([options, message], { site }) => {
  await expect(openSession(site.origin, options)).rejects.toThrow(message);
});
