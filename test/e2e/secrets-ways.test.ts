// Each secret comes in by one way. The page repeats all of them, in every spelling and every place.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { MASK } from '../../src/core/secrets/masked.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { openEvals } from './support/evals.ts';
import { exportedLog, logRows, storedText } from './support/log.ts';
import { overStdio } from './support/mcp.ts';
import { action, expectOutcome, openView, resultOf, runTool } from './support/panel.ts';
import { answers, toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const OF_PAGE = [
  'local',
  'localJson',
  'session',
  'database',
  'cookie',
  'result',
  'answer',
  'jwt',
  'typed',
];
const OF_CLI = ['httpOnly', 'header', 'stateDatabase', 'setup', 'userInfo'];

const token = fc.stringMatching(/^[a-z]{3}[0-9][A-Za-z0-9]{9}[+/=_-][A-Za-z0-9]{12}$/);
const LOGINS = fc
  .sample(fc.record(Object.fromEntries([...OF_PAGE, ...OF_CLI].map((way) => [way, token]))), {
    seed: 20,
    numRuns: 2,
  })
  .map((login, index) => {
    const unique = Object.entries(login).map(([way, value], at) => [
      way,
      `q${index}z${at}${value}`,
    ]);
    const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
    const jwt = `${part({ alg: 'HS256' })}.${part({ sub: login.jwt })}.${part(login.jwt)}`;
    return { ...Object.fromEntries(unique), jwt, typed: `${login.typed} "é&` };
  });

/** The ways whose secret is in the output, whole or in part, in any spelling. */
function leaksIn(output, login, ways = Object.keys(login)) {
  return ways.filter((way) => {
    const secret = login[way];
    const spellings = [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      Buffer.from(secret).toString('base64'),
    ];
    const from = way === 'jwt' ? 30 : 0;
    return spellings.some((spelling) => output.includes(spelling.slice(from, from + 10)));
  });
}

function appWith(site, login, ways) {
  const values = JSON.stringify(ways.map((way) => login[way]));
  // The page gets its secrets from the server, as a real one does, and has none in its source.
  site.route('/login.js', `const login = ${JSON.stringify(login)}; const all = ${values};`);
  site.route('/renew', answers(200, JSON.stringify({ refresh_token: login.answer })));
  site.route('/refuse', async (request, response) =>
    response.writeHead(400).end(`No: ${await text(request)}`),
  );
  return site.route(
    '/',
    `<!doctype html><title>App</title><a href="/more?sid=${encodeURIComponent(login.cookie)}">More</a>
    <input type="password" aria-label="Password"><p></p><script src="/login.js"></script><script>
    const { origin } = location;
    localStorage.access = login.local;
    localStorage.user = JSON.stringify({ profile: { name: 'Ann' }, extra: JSON.stringify({ v: login.localJson }) });
    sessionStorage.sessionToken = login.session;
    document.cookie = 'sid=' + encodeURIComponent(login.cookie);
    document.querySelector('input').value = login.typed;
    const utf8 = (text) => String.fromCharCode(...new TextEncoder().encode(text));
    const echo = all.flatMap((each) => [each, encodeURIComponent(each), JSON.stringify(each), btoa(utf8(each))]).join(' ');
    const read = (name, execute, more) => document.modelContext.registerTool({
      name, description: 'A read of this test.', annotations: { readOnlyHint: true }, execute, ...more,
    });
    const opening = indexedDB.open('app');
    opening.onupgradeneeded = () => opening.result.createObjectStore('kv');
    opening.onsuccess = () => {
      const saving = opening.result.transaction('kv', 'readwrite');
      saving.objectStore('kv').put({ user: { stsTokenManager: { value: login.database } } }, 'me');
      saving.oncomplete = () => {
        read('account', async () => (await (await fetch(origin + '/renew')).json(), { api_key: login.result, note: login.jwt }));
        read('tell', async () => {
          console.error(echo);
          document.querySelector('p').textContent = echo + Math.random();
          await fetch(origin + '/refuse?q=' + encodeURIComponent(all[0]));
          await fetch(origin + '/refuse/search', { method: 'POST', body: echo });
          return 'Done: ' + echo;
        }, {
          description: 'Signed in with ' + login.local + ' and ' + login.cookie + '.',
          inputSchema: { type: 'object', properties: { as: { type: 'string', description: 'Who asks', default: login.httpOnly } } },
        });
        read('throw_up', () => { throw new TypeError('x'.repeat(55) + echo); });
      };
    };
    </script>`,
  );
}

function cliLoginOf(site, login) {
  const record = { key: 'k', value: { user: { bearer: login.stateDatabase } } };
  const store = { name: 's', autoIncrement: false, records: [record], indexes: [] };
  const cookie = {
    name: 'x',
    value: login.httpOnly,
    domain: '127.0.0.1',
    httpOnly: true,
    secure: false,
    sameSite: 'Lax',
  };
  const origins = [
    {
      origin: site.origin,
      localStorage: [],
      indexedDB: [{ name: 'd', version: 1, stores: [store] }],
    },
  ];
  const folder = tempFolder({
    'state.json': JSON.stringify({ cookies: [cookie], origins }),
    'setup.mjs': `export default ({ page }) => page.context().addCookies([
      { name: 'y', value: ${JSON.stringify(login.setup)}, url: '${site.origin}', httpOnly: true },
    ]);`,
  });
  return [
    '--storage-state',
    join(folder, 'state.json'),
    '--setup',
    join(folder, 'setup.mjs'),
    '--header',
    `X-Bypass: ${login.header}`,
  ];
}

const CASES = [
  {
    name: 'All',
    messages: [{ role: 'user', type: 'message', content: 'Go' }],
    expectedCall: ['account', 'tell', 'throw_up'].map((functionName) => ({
      functionName,
      arguments: {},
    })),
  },
];

describe('secrets from every way in', () => {
  const [login, otherLogin] = LOGINS;

  test('are in no stream or file of the CLI', { timeout: 300_000 }, async ({ site }) => {
    site.route('/refuse/search', async (request, response) =>
      response.writeHead(400).end(await text(request)),
    );
    const url = new URL(appWith(site, login, [...OF_PAGE, ...OF_CLI]));
    Object.assign(url, { username: 'ann', password: encodeURIComponent(login.userInfo) });
    const cwd = tempFolder({ 'evals.json': JSON.stringify(CASES) });
    const run = async (...args) => {
      const { status, stdout, stderr } = await runCli([...args, ...cliLoginOf(site, login)], {
        cwd,
      });
      expect([status < 2, stdout.length > 0], stderr).toEqual([true, true]);
      expect.soft(leaksIn(stderr, login), `stderr of ${args.join(' ')}`).toEqual([]);
      return stdout;
    };
    for (const args of [
      ...['text', 'json', 'junit', 'html'].map((format) => [
        'eval',
        url.href,
        'evals.json',
        '--smoke',
        '--format',
        format,
      ]),
      ...['text', 'json', 'sarif', 'junit'].map((format) => [
        'check',
        url.href,
        '--inputs',
        '2',
        '--format',
        format,
      ]),
      ['tools', url.href, '--json'],
      ['map', url.href, '--json'],
    ]) {
      const stdout = await run(...args);
      expect.soft(leaksIn(stdout, login), args.join(' ')).toEqual([]);
      expect.soft(stdout, args.join(' ')).toContain(MASK);
    }

    const { result, ...rest } = JSON.parse(
      await run('call', url.href, 'tell', '--after', 'account', '--json'),
    );
    expect(leaksIn(result, login)).toEqual(Object.keys(login));
    expect(leaksIn(JSON.stringify(rest), login)).toEqual([]);
    const { error } = JSON.parse(
      await run('call', url.href, 'throw_up', '--after', 'account', '--json'),
    );
    expect(leaksIn(error.stack, login)).toEqual([]);

    const { client } = await overStdio([url.href, '--dev', ...cliLoginOf(site, login)]);
    await client.callTool({ name: 'account', arguments: {} });
    const [own, ...notes] = (await client.callTool({ name: 'tell', arguments: {} })).content;
    expect(leaksIn(own.text, login)).toEqual(Object.keys(login));
    expect(leaksIn(JSON.stringify(notes), login)).toEqual([]);
  });

  test(
    'are not committed, and another login is no change',
    { timeout: 120_000 },
    async ({ site }) => {
      site.route('/more', toolsHtml(`name: 'more', annotations: { readOnlyHint: true }`));
      const cwd = tempFolder();
      const files = () =>
        readdirSync(cwd)
          .map((name) => readFileSync(join(cwd, name), 'utf8'))
          .join();
      const url = appWith(site, login, OF_PAGE);
      const made = await runCli(['init', url, ...cliLoginOf(site, login)], { cwd });
      expect(made.status, made.stderr).toBe(0);
      const written = files();
      expect(leaksIn(written + made.stdout + made.stderr, login)).toEqual([]);
      expect(written).toContain('"path": "/more"');

      appWith(site, otherLogin, OF_PAGE);
      const lint = (...more) =>
        runCli(['lint', '--format', 'json', ...more, ...cliLoginOf(site, otherLogin)], { cwd });
      expect((await lint()).stdout).not.toContain('contract-drift');
      await lint('--update');
      expect(files()).toBe(written);
    },
  );

  test('are in nothing that the panel stores, also after it was closed', async ({
    inspect,
    site,
    browser,
  }) => {
    const opened = await inspect(appWith(site, login, OF_PAGE));
    let { panel } = opened;
    const expectClean = async (calls) => {
      await openView(panel, 'Log');
      await expect.poll(() => logRows(panel).count()).toBe(calls);
      await expect.poll(async () => leaksIn(await storedText(panel), login, OF_PAGE)).toEqual([]);
      expect(leaksIn(JSON.stringify(await exportedLog(panel)), login, OF_PAGE)).toEqual([]);
    };
    // This call is logged before two of its secrets are known as such.
    await runTool(panel, 'tell');
    expect(await expectOutcome(panel, 'ok')).toContain(login.local);
    await runTool(panel, 'account');
    await resultOf(panel).getByText('/renew').waitFor();
    await expectClean(2);

    await browser.closePanel(panel);
    await opened.page.fill('input', '');
    panel = await browser.openPanel(opened.page);
    await runTool(panel, 'tell');
    await resultOf(panel).getByText('Appeared').waitFor();
    await expectClean(3);
  });
});

test('a password that the user types into a waiting form is masked, whatever it is called', async ({
  inspect,
  site,
}) => {
  const form = `<form toolname="enter" tooldescription="Enters." action="/next">
    <input name="who" aria-label="Who"><input name="w" type="password" aria-label="Word"><button>Go</button></form>`;
  site.route('/next', toolsHtml(`name: 'where', execute: () => location.href`));
  const { page, panel } = await inspect(form);
  await runTool(panel, 'enter', { '/who': 'Ann' });
  await page.fill('[name=w]', 'sunflower');
  await page.click('button');
  await runTool(panel, 'where');
  expect(await expectOutcome(panel, 'ok')).toContain('w=sunflower');
  await openView(panel, 'Log');
  await expect.poll(() => logRows(panel).count()).toBe(2);
  expect(await storedText(panel)).toContain(`w=${MASK}`);
  expect(await storedText(panel)).not.toContain('sunflower');
});

test('an open evals file has no password on disk, and is whole until the browser quits', async ({
  inspect,
  browser,
}) => {
  const cases = [
    { ...CASES[0], expectedCall: [{ functionName: 'a', arguments: { pass: 'sunflower' } }] },
  ];
  const { page, panel } = await inspect(toolsHtml(`name: 'a'`));
  await openEvals(panel, cases);
  await expect.poll(() => storedText(panel)).toContain(MASK);
  expect(await storedText(panel)).not.toContain('sunflower');

  await browser.closePanel(panel);
  const second = await browser.openPanel(page);
  await openView(second, 'Evals');
  const [download] = await Promise.all([
    second.waitForEvent('download'),
    action(second, 'evals.save').click(),
  ]);
  expect(JSON.parse(await text(await download.createReadStream()))).toEqual(cases);

  await second.evaluate(() => chrome.storage.session.remove('evals'));
  await browser.closePanel(second);
  const third = await browser.openPanel(page);
  await (
    await openView(third, 'Evals')
  )
    .getByText('Secrets are not kept once the browser quits')
    .waitFor();
});
