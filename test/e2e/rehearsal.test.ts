import { describe, expect } from 'vitest';
import { test as base } from './support/engine.ts';
import { notesApp, WAYS } from './support/notes-app.ts';

const test = base.extend({
  async app({ site, otherSite, engine }, provide) {
    await provide(notesApp(site, otherSite));
    // To copy a browser's storage, Playwright visits each origin that it has not been told to forget.
    await engine.context.setStorageState({ cookies: [], origins: [] });
  },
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
