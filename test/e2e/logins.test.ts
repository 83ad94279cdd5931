// Real login libraries, against a server whose refresh token works once.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test as base, expect, onTestFinished } from 'vitest';
import { keepStorageSaved } from '../../src/cli/commands/open/save-storage.ts';
import { findChrome } from '../../src/node/browser/find-chrome.ts';
import { closeChrome, HEADLESS_FLAGS, launchChrome } from '../../src/node/browser/launch.ts';
import { bundle } from './support/bundle.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { SERVERS } from './support/servers.ts';
import { answers, toolsHtml } from './support/site.ts';

const test = base.extend(SERVERS);

const WHOAMI = `const offer = (token) => document.modelContext.registerTool({
  name: 'whoami', description: 'Says who is signed in to the app', annotations: { readOnlyHint: true },
  execute: async () => (await fetch('/me', { headers: { authorization: 'Bearer ' + token } })).json(),
});`;

/** Each renews its login as it loads, and has the tool only if that works. `signIn()` starts one. */
const APPS = {
  'Supabase, in localStorage': (storage = 'undefined') => `
    import { createClient } from '@supabase/supabase-js';
    ${WHOAMI}
    const { auth } = createClient(location.origin, 'anon', { auth: { autoRefreshToken: false, storage: ${storage} } });
    window.signIn = () => loaded.then(() => auth.signInWithPassword({ email: 'ada@example.com', password: 'x' }));
    const loaded = auth.getSession().then(({ data }) => data.session && offer(data.session.access_token));`,
  'Supabase, in IndexedDB': () =>
    APPS['Supabase, in localStorage'](`(() => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const opened = done(Object.assign(indexedDB.open('login'), { onupgradeneeded: ({ target }) => target.result.createObjectStore('kv') }));
      const use = async (work) => done(work((await opened).transaction('kv', 'readwrite').objectStore('kv')));
      const latest = {};
      return { getItem: async (key) => { const stored = await use((kv) => kv.get(key)); return latest[key] ?? stored; }, setItem: (key, value) => use((kv) => kv.put((latest[key] = value), key)), removeItem: (key) => use((kv) => kv.delete(key)) };
    })()`),
  'oidc-client-ts, in sessionStorage': () => `
    import { UserManager } from 'oidc-client-ts';
    ${WHOAMI}
    const users = new UserManager({
      authority: location.origin, client_id: 'app', redirect_uri: location.origin, scope: 'profile', automaticSilentRenew: false,
      metadata: { issuer: location.origin, token_endpoint: location.origin + '/auth/v1/token' },
    });
    window.signIn = () => users.signinResourceOwnerCredentials({ username: 'ada', password: 'x' });
    users.getUser().then((user) => user && users.signinSilent()).then((user) => user && offer(user.access_token));`,
};

function serveLogins(site) {
  const state = { renewals: 0, refused: 0 };
  const issued = new Set();
  site.route('/auth/v1/token', async (request, response) => {
    const body = await text(request);
    const isRenewal = `${request.url} ${body}`.includes('grant_type=refresh_token');
    if (isRenewal && !body.includes(state.refresh)) {
      state.refused++;
      return answers(400, '{"error": "invalid_grant"}')(request, response);
    }
    Object.assign(state, {
      access: randomUUID(),
      refresh: randomUUID(),
      renewals: state.renewals + isRenewal,
    });
    issued.add(`Bearer ${state.access}`);
    const tokens = {
      access_token: state.access,
      refresh_token: state.refresh,
      token_type: 'Bearer',
      expires_in: 1,
      user: { id: 'ada' },
    };
    answers(200, JSON.stringify(tokens))(request, response);
  });
  site.route('/me', ({ headers }, response) =>
    answers(
      200,
      JSON.stringify(issued.has(headers.authorization) ? { name: 'ada' } : { error: 'Signed out' }),
    )(null, response),
  );
  return state;
}

test.for(Object.keys(APPS))(
  'a login of %s is saved, and survives many cases and runs',
  { timeout: 120_000 },
  async (name, { site }) => {
    const logins = serveLogins(site);
    const url = site.route(
      '/',
      `<script src="${site.route('/app.js', await bundle(APPS[name]()))}"></script>`,
    );
    const cases = [1, 2, 3].map((number) => ({
      name: `Case ${number}`,
      messages: [{ role: 'user', type: 'message', content: 'Who am I?' }],
      expectedCall: [{ functionName: 'whoami', arguments: {} }],
    }));
    const cwd = tempFolder({
      'evals.json': JSON.stringify(cases),
      'toolscope.config.json': JSON.stringify({
        url,
        routes: ['/', '/?a', '/?b'].map((path) => ({ path })),
      }),
    });

    const context = await launchChrome({ chrome: await findChrome(), flags: HEADLESS_FLAGS });
    onTestFinished(() => closeChrome(context));
    const save = keepStorageSaved(context, site.origin, join(cwd, 'auth.json'));
    const page = await context.newPage();
    await page.goto(url);
    await page.evaluate('signIn()');
    await save();
    await closeChrome(context);

    const run = (...args) => runCli([...args, '--storage-state', 'auth.json'], { cwd });
    const evals = await run('eval', url, 'evals.json', '--smoke');
    expect(evals.status, evals.stdout + evals.stderr).toBe(0);
    expect((await run('check', url, '--inputs', '2', '--fail-on-gaps')).status).toBe(0);
    // Only a context that starts after a renewal gets it in IndexedDB.
    const together = ['--concurrency', name.includes('IndexedDB') ? '1' : '3'];
    expect((await run('eval', url, 'evals.json', '--smoke', ...together)).status).toBe(0);
    expect((await run('lint')).stdout).toContain('No findings in 1 tool on 3 routes');
    expect((await run('call', url, 'whoami')).stdout).toContain('ada');
    expect(logins).toMatchObject({ refused: 0, renewals: expect.toSatisfy((count) => count >= 5) });
    expect(readFileSync(join(cwd, 'auth.json'), 'utf8')).toContain(logins.refresh);
  },
);

test("Basic auth in the address works beside the page's own Authorization", async ({ site }) => {
  const basic = `Basic ${btoa('ada:p@ss')}`;
  const behind =
    (html) =>
    ({ headers }, response) =>
      response
        .writeHead(headers.authorization === basic ? 200 : 401, {
          'content-type': 'text/html',
          'www-authenticate': 'Basic',
        })
        .end(html);
  site.route('/', behind(`<script>${WHOAMI} offer('own')</script><a href="/more">More</a>`));
  site.route('/more', behind(toolsHtml(`name: 'more', annotations: { readOnlyHint: true }`)));
  site.route('/me', ({ headers }, response) =>
    response.end(JSON.stringify({ isOwn: headers.authorization === 'Bearer own' })),
  );
  const url = site.origin.replace('//', '//ada:p%40ss@');
  expect(JSON.parse((await runCli(['call', url, 'whoami', '--json'])).stdout).result).toEqual({
    isOwn: true,
  });

  const cwd = tempFolder();
  expect((await runCli(['init', url], { cwd })).stderr).toContain('guards 2 tools on 2 routes');
  expect(readFileSync(join(cwd, 'toolscope.config.json'), 'utf8')).not.toContain('p%40ss');
  expect((await runCli(['lint'], { cwd, env: { TOOLSCOPE_AUTHORIZATION: basic } })).status).toBe(0);
});

test('init records a home page that redirects, unless it leads to a login', async ({ site }) => {
  const redirect = (location) =>
    site.route('/', (_, response) => response.writeHead(302, { location }).end());
  site.route('/tickets', toolsHtml(`name: 'list', annotations: { readOnlyHint: true }`));
  site.route('/welcome', '<form><input type="password"><button>Sign in</button></form>');
  const cwd = tempFolder();
  expect((await runCli(['init', redirect('/welcome')], { cwd })).status).toBe(1);
  expect((await runCli(['init', redirect('/tickets')], { cwd })).status).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'toolscope.config.json'), 'utf8')).routes).toEqual([
    { path: '/', redirectsTo: '/tickets' },
  ]);
  expect((await runCli(['lint'], { cwd })).status).toBe(0);
});
