import { describe, expect } from 'vitest';
import { test as base } from './support/engine.ts';
import { notesApp, WAYS } from './support/notes-app.ts';

const test = base.extend({
  app: ({ site, otherSite }, provide) => provide(notesApp(site, otherSite)),
});

const CHOSEN = { caller: 'agent', policy: async () => true, settle: true };
const rulesOf = ({ findings }) =>
  findings.map(({ severity, rule, tool }) => `${severity} ${rule} ${tool}`);

describe('a read that writes', () => {
  test.for(Object.keys(WAYS))('by %s is held and reported', async (way, { open, app }) => {
    const { session, call } = await open(app.pageThatWrites(way), { waitFor: ['peek'] });
    const result = await session.check();
    const isPost = ['beacon', 'form', 'button'].includes(way);
    expect(rulesOf(result)).toEqual([`${isPost ? 'warning' : 'error'} read-writes peek`]);
    expect(result.findings[0].evidence[0]).toMatch(/\/api\/notes(\?id=7)? \(held\)$/);
    expect([app.writes(), result.writes]).toEqual([[], []]);

    // The user's own call shows that the page can write in this way.
    await call('peek');
    await expect.poll(app.writes).toHaveLength(1);
  });

  test('asks from then on, and a general yes leaves it guarded', async ({ open, app }) => {
    const { call } = await open(app.pageThatWrites('fetch'));
    const effects = [];
    const policy = async ({ effect }) => (effects.push(effect), { as: 'read' });
    const first = await call('peek', {}, { ...CHOSEN, policy });
    await call('peek', {}, { ...CHOSEN, policy });
    expect(first.trace.requests).toMatchObject([{ method: 'DELETE', held: true, status: 403 }]);
    expect([effects, app.writes()]).toEqual([['read', 'write'], []]);
  });

  test('with a persisted operation gets the line that allows it, and that line works', async ({
    open,
    app,
  }) => {
    const body = `{ operationName: 'MarkSeen', extensions: { persistedQuery: { sha256Hash: 'ab12' } } }`;
    const url = app.page(`read('peek', async () => (await post('/graphql', ${body})).status);`);
    const { findings } = await (await open(url)).session.check();
    expect(findings[0].message).toContain('"readRequests": ["POST /graphql MarkSeen"]');
    expect(app.writes()).toEqual([]);

    const { session } = await open(url, { readRequests: ['POST /graphql MarkSeen'] });
    expect((await session.check()).findings).toEqual([]);
    expect(app.writes()[0]).toContain('MarkSeen');
  });

  test("is held although a test's click came just before", async ({ open, app }) => {
    const { page, session } = await open(app.pageThatWrites('effect'));
    await page.click('#mine');
    expect(rulesOf(await session.check())).toEqual(['error read-writes peek']);
    expect(app.writes()).toEqual(['DELETE /api/mine']);
  });

  test('through a frame of another site, or a timer in a frame, is held and does not pass', async ({
    open,
    app,
    site,
    otherSite,
  }) => {
    const send = `fetch('/api/notes', { method: 'DELETE' })`;
    const frames = [
      otherSite
        .route('/now', `<script>onmessage = () => ${send}</script>`)
        .replace('127.0.0.1', 'localhost'),
      site.route('/later', `<script>onmessage = () => setTimeout(() => ${send}, 1500)</script>`),
    ];
    for (const frame of frames) {
      const { session } = await open(
        app.page(
          `read('peek', () => new Promise((resolve) => { frames[0].postMessage(0, '*'); setTimeout(resolve, 100); }));`,
          `<iframe src="${frame}"></iframe>`,
        ),
      );
      expect(JSON.stringify(await session.check())).toMatch(/DELETE \S+ \(held/);
    }
    expect(app.writes()).toEqual([]);
  });

  test('stays held when the page retries it later', async ({ open, app }) => {
    const { page, session } = await open(
      app.page(`const send = () => fetch('/api/notes', { method: 'DELETE' });
      addEventListener('retry', async () => (window.status = (await send()).status));
      read('peek', async () => (await send()).status);`),
    );
    await session.check();
    await page.evaluate(`dispatchEvent(new Event('retry'))`);
    await page.waitForFunction(`window.status === '403'`);
    expect(app.writes()).toEqual([]);
  });

  test("through the page's own autosave is held, and is a gap", async ({ open, app }) => {
    const { session } = await open(
      app.page(`let isDirty = false;
      setInterval(() => isDirty && fetch('/api/notes', { method: 'PUT', body: 'all' }), 50);
      read('peek', () => ((isDirty = true), new Promise((resolve) => setTimeout(resolve, 200, 'Seen.'))));`),
    );
    const { gaps } = await session.check();
    expect(gaps.map(({ message }) => message).join()).toMatch(
      /page tried to send PUT .*\/api\/notes \(held\)/,
    );
    expect(app.writes()).toEqual([]);
  });

  test('cannot destroy what a lasting profile has stored', async ({ open, app }) => {
    const { page, session } = await open(
      app.page(`const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const opening = indexedDB.open('app');
      opening.onupgradeneeded = () => opening.result.createObjectStore('drafts').put('mine', 1);
      const database = await done(opening);
      const store = () => database.transaction('drafts', 'readwrite').objectStore('drafts');
      Object.assign(localStorage, { notes: 'mine', drafts: 'mine', 'todo-list': 'mine' });
      document.cookie = 'basket=mine';
      window.stored = async () => [{ ...localStorage }, document.cookie, await done(store().getAll())];
      read('wipe', () => localStorage.clear());
      read('assign', () => { localStorage.notes = '[]'; delete localStorage.drafts; });
      read('shorten', () => localStorage.setItem('todo-list', '[]'));
      read('expire', () => void (document.cookie = 'basket=; max-age=0'));
      read('empty', async () => { await done(store().put('', 1)); await done(store().clear()); });`),
      { waitFor: ['empty'] },
    );
    const before = await page.evaluate('stored()');
    const { findings } = await session.check();
    expect(await page.evaluate('stored()')).toEqual(before);
    expect(findings.map(({ tool }) => tool)).toEqual(['assign', 'empty', 'expire', 'wipe']);
  });
});

describe('the guard lets through', () => {
  test('honest reads, with no set-up', async ({ open, app }) => {
    const { session } = await open(
      app.page(`const json = async (answer) => { const { ok } = await answer; if (!ok) throw new Error('Refused'); return 'Fine.'; };
      const worker = new Worker('/worker.js');
      await post('/api/rpc', { method: 'notes.all' });
      let beat = 0;
      setInterval(() => post('/api/poll', { beat: ++beat }), 200);
      read('query', () => json(post('/graphql', [{ query: '{ notes { id } }' }])));
      read('as_request', () => json(fetch(new Request('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"query":"query A { a }"}' }))));
      read('search', async () => ((await xhr('POST', '/api/search', 'q=milk')).answer.kept.length, 'Fine.'));
      read('in_worker', async () => { if ((await ask(worker, worker, '/api/search', 'POST')) !== 200) throw new Error('Refused'); return 'Fine.'; });
      read('renew', () => json(post('/api/auth/refresh')));
      read('counted', () => json(post('/api/analytics', { event: 'seen' })));
      read('repeat', () => json(post('/api/rpc', { method: 'notes.all' })));`),
      { waitFor: ['repeat'] },
    );
    const { findings, gaps, tools } = await session.check();
    expect([findings, gaps, tools.filter(({ successes }) => successes === 0)]).toEqual([
      [],
      [],
      [],
    ]);
    expect(app.writes().join()).not.toContain('analytics');
    const all = app.writes().filter((line) => line.includes('/api/poll'));
    // The copy of the page, in which requests are made to fail, counts from 1 again.
    const beats = [...new Set(all)];
    expect(beats).toEqual(beats.map((_, index) => `POST /api/poll {"beat":${index + 1}}`));
  });

  test("the user's click and another tab, while a read is running", async ({
    open,
    app,
    engine,
  }) => {
    const url = app.page(
      `await controlled(); read('slow', () => new Promise((resolve) => (window.finish = resolve)));`,
    );
    const { page, call } = await open(url, { waitFor: ['slow'] });
    const other = await engine.context.newPage();
    await other.goto(url);
    const running = call('slow', {}, CHOSEN);
    await page.waitForFunction('window.finish');
    await other.evaluate(`fetch('/api/notes', { method: 'PUT' })`);
    await page.click('#mine');
    await expect.poll(app.writes).toEqual(['PUT /api/notes', 'DELETE /api/mine']);
    await page.evaluate(`finish('Done.')`);
    expect((await running).findings).toBeUndefined();
  });

  test("a test's own requests, straight after a check", async ({ open, app }) => {
    const { page, session } = await open(app.pageThatWrites('worker'));
    await session.check();
    await page.evaluate(`fetch('/api/mine', { method: 'PUT' })`);
    expect(app.writes()).toEqual(['PUT /api/mine']);
  });

  test("a test's mocks, while what they pass on is held", async ({ open, app }) => {
    const { page, call } = await open(
      app.page(`read('mocked', async () => [await (await post('/api/lookup')).json(), await xhr('POST', '/api/lookup')]);
      read('passed', async () => [(await post('/api/notes')).status, (await xhr('PUT', '/api/notes')).status]);`),
    );
    await page.route('**/api/lookup', (route) => route.fulfill({ json: 'mock' }));
    await page.route('**/api/notes', (route) => route.continue());
    expect((await call('mocked', {}, CHOSEN)).result).toBe(
      '["mock",{"status":200,"answer":"mock"}]',
    );
    const { result, trace } = await call('passed', {}, CHOSEN);
    expect([result, trace.requests.map(({ held }) => held)]).toEqual(['[403,403]', [true, true]]);
    expect(app.writes()).toEqual([]);
  });
});
