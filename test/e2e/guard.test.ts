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
    const beats = app.writes().filter((line) => line.includes('/api/poll'));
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

describe('a rehearsal', () => {
  test.for(Object.keys(WAYS))(
    'shows a write by %s, and sends nothing',
    async (way, { open, app }) => {
      const { session } = await open(app.pageThatWrites(way, 'tool'), { waitFor: ['peek'] });
      const { rehearsed, outcome, trace } = await session.call('peek', {}, { rehearse: true });
      expect([rehearsed, outcome]).toEqual([true, 'ok']);
      expect(trace.requests.at(-1)).toMatchObject({
        held: true,
        url: expect.stringContaining('/api/notes'),
      });
      await session.close();
      expect(app.got).toEqual([]);
    },
  );

  test('holds new GETs, pixels, navigations and socket messages, but not what the page has read', async ({
    open,
    app,
    site,
  }) => {
    const messages = [];
    site.acceptSockets((socket) => {
      socket
        .on('data', (frame) => (frame[0] & 15) === 1 && messages.push(frame))
        .on('error', () => {});
    });
    const connect = `const socket = new WebSocket(location.origin.replace('http', 'ws')); await new Promise((resolve) => (socket.onopen = resolve));`;
    const { session } = await open(
      app.page(`${connect} await fetch('/api/notes');
      tool('act', async () => {
        socket.send('buy');
        new Image().src = '/api/notes?pixel';
        await fetch('/api/notes?delete=7');
        const { notes } = await (await fetch('/api/notes')).json();
        location.href = '/api/notes?leave';
        return notes;
      });`),
      { waitFor: ['act'] },
    );
    const { result, trace } = await session.call('act', {}, { rehearse: true });
    const held = trace.requests
      .filter((each) => each.held)
      .map(({ method, url }) => `${method} ${new URL(url).search}`);
    expect(held.sort()).toEqual(['GET ?delete=7', 'GET ?leave', 'GET ?pixel', 'SEND ']);
    expect([result, messages, [...new Set(app.got)]]).toEqual([
      [{ id: 7 }],
      [],
      ['GET /api/notes'],
    ]);

    site.route('/socket.js', `${connect} postMessage(0); onmessage = () => socket.send('buy');`);
    const inWorker = await open(
      app.page(`const worker = new Worker('/socket.js', { type: 'module' });
      worker.onmessage = () => tool('act', () => worker.postMessage(0));`),
      { waitFor: ['act'] },
    );
    const refused = await inWorker.session.call('act', {}, { rehearse: true });
    expect([refused.sent, refused.error.message, messages]).toEqual([
      false,
      expect.stringMatching(/worker.*socket/),
      [],
    ]);
  });

  test('gives the answer that was asked for, and masks the body', async ({ open, app }) => {
    const { session } = await open(
      app.page(`tool('save', async ({ password }) =>
      (await post('/api/notes', { text: 'milk', nested: { sent: password, accessToken: 'a-long-access-token' } })).status);`),
    );
    const call = (answer) =>
      session.call(
        'save',
        { password: 'hunter2-hunter2' },
        { rehearse: true, answer, timeout: answer === 'hang' ? 300 : undefined },
      );
    const { result, trace } = await call(503);
    expect([result, trace.requests[0].requestBody]).toEqual([
      503,
      '{"text":"milk","nested":{"sent":"••••••","accessToken":"••••••"}}',
    ]);
    expect([(await call('offline')).outcome, (await call('hang')).outcome]).toEqual([
      'threw',
      'timeout',
    ]);
    await expect(call(99)).rejects.toThrow('200 to 599');
    expect(app.got).toEqual([]);
  });

  test('sends nothing after the page reloads itself, and gives a renewed login back', async ({
    open,
    app,
    site,
  }) => {
    site.route('/oauth/token', (_, response) =>
      response.writeHead(200, { 'set-cookie': 'login=new; path=/' }).end('a-new-access-token'),
    );
    const { page, session } = await open(
      app.page(`if (localStorage.token === 'old') localStorage.token = await (await post('/oauth/token')).text();
      const flush = () => localStorage.outbox && post('/api/notes', localStorage.outbox);
      await flush();
      await new Promise((resolve) => setTimeout(resolve, 300));
      await flush();
      tool('save', () => { localStorage.outbox = localStorage.authUser = 'made up'; location.reload(); });`),
      { waitFor: ['save'] },
    );
    await page.evaluate(`Object.assign(localStorage, { token: 'old', authUser: 'ada' })`);
    await session.call('save', {}, { rehearse: true });
    expect([
      await page.evaluate('[document.cookie, localStorage.token, localStorage.authUser]'),
      app.got,
    ]).toEqual([['login=new', 'a-new-access-token', 'ada'], []]);
  });

  test("has the page's storage, mocks and earlier calls, and leaves the page as it was", async ({
    open,
    app,
  }) => {
    const { page, session } = await open(
      app.page(`if (localStorage.outbox) post('/api/notes', localStorage.outbox);
      tool('begin', () => void tool('save', async () => {
        localStorage.outbox = 'made up';
        return [localStorage.user, sessionStorage.tab, await (await post('/api/lookup')).json()];
      }));`),
    );
    await page.evaluate(`localStorage.user = 'ada'; sessionStorage.tab = 'one'`);
    await page.route('**/api/lookup', (route) => route.fulfill({ json: 'mock' }));
    await session.call('begin');
    expect((await session.call('save', {}, { rehearse: true })).result).toEqual([
      'ada',
      'one',
      'mock',
    ]);
    await session.goto(page.url());
    expect([await page.evaluate('({ ...localStorage })'), app.got]).toEqual([{ user: 'ada' }, []]);
  });
});
