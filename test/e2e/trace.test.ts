import { describe, expect } from 'vitest';
import { LIMITS } from '../../src/core/base/limits.ts';
import { Masker } from '../../src/core/secrets/masker.ts';
import { callObservers } from '../../src/core/calls/trace/observers.ts';
import { pipelineOn } from '../fakes/host.ts';
import { test as base } from './support/engine.ts';
import { ADD, after } from './support/site.ts';

const HELPERS = `${ADD}
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const send = (method, path, body) => fetch(path, { method, body });
  const read = (name, execute) => document.modelContext.registerTool({
    name, description: 'A read', annotations: { readOnlyHint: true }, execute,
  });`;

const test = base.extend({
  /** Opens a page with this script. Its `call` gives a call's complete record. */
  traced: async ({ open, site }, provide) => {
    site.route('/ok', '{}');
    site.route('/slow', after(60, '{}'));
    await provide(async (script, html = '') => {
      const tab = await open(`<!doctype html>${html}<script>${HELPERS}\n${script}</script>`);
      const masker = new Masker();
      const pipeline = pipelineOn(tab.host, { observers: callObservers({ masker: () => masker }) });
      const call = (name, args = {}, more = {}) => {
        const tool = tab.tools().find((each) => each.name === name);
        return pipeline.call({ tool, args, caller: 'user', settle: true, ...more });
      };
      return { ...tab, call, pipeline };
    });
  },
});

/** Each request as `METHOD /path status`, with a `?` if it may not be the call's. */
const requestsOf = ({ trace }) =>
  (trace.requests ?? []).map(({ method, url, status, failure, unsure }) => {
    const { pathname, search } = new URL(url);
    return [method, pathname + search, status ?? failure, unsure && '?'].filter(Boolean).join(' ');
  });

describe('what a trace holds', () => {
  test('requests of every kind, with what each sent and no header', async ({ traced, site }) => {
    site.route('/broken', (request) => request.socket.destroy());
    site.acceptSockets();
    const tab = await traced(
      `const socket = new WebSocket('/live');
      const opened = new Promise((resolve) => (socket.onopen = resolve));
      add('all', async () => {
        await fetch('/ok', { method: 'put', body: 'private', headers: { 'x-key': 'unseen' } });
        await fetch('/broken').catch(() => {});
        await fetch(new Request('/ok', {
          method: 'POST', headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ query: 'mutation { private }' }),
        }));
        const xhr = new XMLHttpRequest();
        xhr.open('DELETE', '/missing');
        xhr.send('private');
        navigator.sendBeacon('/ok', 'private');
        await opened;
        socket.send('private');
        document.forms[0].submit();
        await fetch('data:,unseen');
      });`,
      '<iframe name="out"></iframe><form method="post" action="/ok" target="out"><input name="a" value="private"></form>',
    );
    const { trace } = await tab.call('all');
    const at = (path) => site.origin + path;
    expect(trace.requests).toMatchObject([
      { kind: 'fetch', method: 'PUT', url: at('/ok'), status: 200 },
      { kind: 'fetch', method: 'GET', url: at('/broken'), failure: 'failed' },
      { kind: 'fetch', method: 'POST', url: at('/ok'), status: 200, graphql: 'mutation' },
      { kind: 'xhr', method: 'DELETE', url: at('/missing'), status: 404 },
      { kind: 'beacon', method: 'POST', url: at('/ok') },
      { kind: 'socket', method: 'SEND', url: at('/live').replace('http', 'ws') },
      { kind: 'form', method: 'POST', url: at('/ok') },
    ]);
    expect(trace.requests.map(({ requestBody }) => requestBody)).toEqual([
      'private',
      undefined,
      '{"query":"mutation { private }"}',
      'private',
      'private',
      'private',
      'a=private',
    ]);
    expect(JSON.stringify(trace)).not.toContain('unseen');
  });

  test('the keys written to storage, however that is done, and no values', async ({ traced }) => {
    const tab = await traced(`
      localStorage.clear();
      localStorage.same = localStorage.old = 'private';
      add('store', async () => {
        localStorage.setItem('cart', 'private');
        localStorage.setItem('same', 'private');
        localStorage.removeItem('old');
        sessionStorage.draft = 'private';
        document.cookie = 'theme=private; path=/nowhere';
        const opening = indexedDB.open('shop');
        opening.onupgradeneeded = () => opening.result.createObjectStore('orders');
        opening.onsuccess = () =>
          opening.result.transaction('orders', 'readwrite').objectStore('orders').put('private', 1);
      });`);
    const { storage, ...rest } = (await tab.call('store')).trace;
    // An assignment is found by a later comparison, so its place in the list varies.
    expect({ ...rest, storage: storage.toSorted((a, b) => a.key.localeCompare(b.key)) }).toEqual({
      storage: [
        { area: 'local', key: 'cart' },
        { area: 'session', key: 'draft' },
        { area: 'local', key: 'old', removed: true },
        { area: 'indexedDB', key: 'shop/orders' },
        { area: 'cookie', key: 'theme' },
      ],
      page: { added: [], removed: [] },
    });
  });

  test('console errors, uncaught ones and unhandled rejections', async ({ traced }) => {
    const tab = await traced(`add('noisy', function noisy() {
      console.error('%cOrder %s failed', 'color: red', 7, { code: 'x' });
      setTimeout(() => { throw new RangeError('In a timer'); });
      fetch('/slow').then(() => { throw new Error('After a request'); });
    });`);
    expect((await tab.call('noisy')).trace.errors).toEqual([
      {
        kind: 'console',
        message: 'Order 7 failed {"code":"x"}',
        stack: expect.stringMatching(/^ +at .*noisy/),
      },
      { kind: 'uncaught', message: 'RangeError: In a timer', stack: expect.any(String) },
      { kind: 'uncaught', message: 'Error: After a request', stack: expect.any(String) },
    ]);
  });

  test('the tools gained and lost, and the route that it went to', async ({ traced, site }) => {
    const tab = await traced(`const home = new AbortController();
      add('go', () => {
        history.pushState(null, '', '/cart');
        setTimeout(() => (home.abort(), add('checkout')), 20);
      }, home);`);
    expect((await tab.call('go')).trace).toEqual({
      tools: { added: ['checkout'], removed: ['go'] },
      navigatedTo: `${site.origin}/cart`,
    });
  });

  test.for([true, 'own'])(
    'a request outlives the document that made it (settle: %s)',
    async (settle, { traced, site }) => {
      const next = site.page(`<script>${ADD} add('next')</script>`);
      const tab = await traced(`read('leave', () => {
      fetch('/slow', { method: 'DELETE', keepalive: true });
      location.href = '${next}';
    });`);
      const record = await tab.call('leave', {}, { settle });
      expect(record.trace).toMatchObject({
        requests: [{ method: 'DELETE', url: `${site.origin}/slow` }],
        tools: { added: ['next'], removed: ['leave'] },
        navigatedTo: next,
      });
      expect(record.trace.notes).toBeUndefined();
      expect(record.findings).toMatchObject([{ rule: 'read-writes', severity: 'error' }]);
    },
  );

  test('a form tool’s submission, with the status of the page that it led to', async ({
    traced,
  }) => {
    const tab = await traced(
      `document.forms[1].onsubmit = (event) => {
        event.preventDefault();
        event.respondWith(sleep(1).then(() => send('POST', '/ok')).then(() => 'sent'));
      };`,
      `<form toolname="order" tooldescription="Orders" toolautosubmit method="post" action="/missing"><button></button></form>
      <form toolname="ajax" tooldescription="Sends" toolautosubmit><button></button></form>`,
    );
    expect(requestsOf(await tab.call('ajax'))).toEqual(['POST /ok 200']);
    const order = await tab.call('order');
    expect(requestsOf(order)).toEqual(['POST /missing 404']);
    expect(order.trace.notes).toBeUndefined();
  });

  test('a submission that another page overtook does not get that page’s status', async ({
    traced,
    site,
  }) => {
    const asked = new Promise((resolve) => site.route('/never', resolve));
    const tab = await traced(
      '',
      '<form toolname="order" tooldescription="Orders" toolautosubmit method="post" action="/never"><button></button></form>',
    );
    const order = tab.call('order');
    await asked;
    await tab.page.goto(site.page('<p>Elsewhere'));
    expect(requestsOf(await order)).toEqual(['POST /never']);
  });

  test('a submission does not get the status of a page that its answer redirects to', async ({
    traced,
    site,
  }) => {
    site.route('/order', `<script>location.replace('/missing')</script>`);
    const tab = await traced(
      '',
      '<form toolname="order" tooldescription="Orders" toolautosubmit method="post" action="/order"><button></button></form>',
    );
    const order = await tab.call('order');
    expect(order.trace.navigatedTo).toBe(`${site.origin}/missing`);
    expect(requestsOf(order)).toEqual(['POST /order']);
  });

  test('secrets are masked, and a flood of reads is capped without hiding a write', async ({
    traced,
  }) => {
    const tab = await traced(`read('flood', async ({ password }) => {
      console.error('Wrong: ' + password);
      await Promise.all(Array.from({ length: ${LIMITS.traceParts + 5} }, (_, n) => fetch('/ok?token=abcdef123456&n=' + n)));
      await send('DELETE', '/ok');
    });`);
    const record = await tab.call('flood', { password: 'hunter2!' });
    expect(JSON.stringify(record.trace)).not.toMatch(/hunter2|abcdef/);
    expect(record.trace.requests).toHaveLength(LIMITS.traceParts + 1);
    expect(record.trace.notes).toEqual([expect.stringContaining('incomplete')]);
    expect(record.findings[0].message).toContain('DELETE');
  });

  test('the result comes while a request is still open, and its status fills in', async ({
    traced,
    site,
  }) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    site.route('/held', (_, response) => held.then(() => response.end()));
    const tab = await traced(`add('save', () => void send('POST', '/held'));`);
    const updates = [];
    const record = await tab.call(
      'save',
      {},
      { settle: false, onUpdate: (each) => updates.push(each) },
    );
    await expect.poll(() => updates.at(-1).trace?.requests).toMatchObject([{ pending: true }]);
    release();
    expect(requestsOf(await tab.pipeline.completed(record))).toEqual(['POST /held 200']);
  });

  test('a dialog can be dismissed without being shown', async ({ traced }) => {
    const tab = await traced(`add('ask', async () => (await sleep(1), confirm('Sure?')));`);
    const shown = [];
    tab.page.on('dialog', (dialog) => shown.push(dialog.message()));
    const { result, trace } = await tab.call('ask', {}, { dismissDialogs: true, settle: 'own' });
    expect([result, shown]).toEqual(['false', []]);
    expect(trace.dialogs).toEqual([{ type: 'confirm', message: 'Sure?', answer: false }]);
  });
});

describe('whose work it is', () => {
  test.for([true, 'own'])(
    'what its timers and awaits lead to is the call’s (settle: %s)',
    async (settle, { traced }) => {
      const tab = await traced(`add('chain', async () => {
      await crypto.subtle.digest('SHA-256', new Uint8Array(1));
      await send('POST', '/ok?awaited');
      setTimeout(async () => {
        await (await fetch('/slow')).json();
        const xhr = new XMLHttpRequest();
        xhr.onload = () => sleep(10).then(() => send('PUT', '/ok?last'));
        xhr.open('GET', '/ok?xhr');
        xhr.send();
      }, 30);
    });`);
      expect(requestsOf(await tab.call('chain', {}, { settle }))).toEqual([
        'POST /ok?awaited 200',
        'GET /slow 200',
        'GET /ok?xhr 200',
        'PUT /ok?last 200',
      ]);
    },
  );

  test('polling and the page’s own timers are not blamed on a call', async ({ traced }) => {
    const tab = await traced(`let ticks = 0, running = false;
      setInterval(() => {
        send('PUT', '/ok?interval');
        localStorage.setItem('tick', ++ticks);
        console.error('tick');
        if (running) (running = false), add('unrelated');
      }, 40);
      (async () => { for (;;) await (await send('PATCH', '/slow')).text(); })();
      read('wait', async () => {
        running = true;
        for (const end = ticks + 4; ticks < end; ) await sleep(20);
        await fetch('/ok?own');
      });`);
    const record = await tab.call('wait');
    expect(Object.keys(record.trace)).toEqual(['requests']);
    expect(requestsOf(record)).toEqual(['GET /ok?own 200']);
    expect(record.findings).toBeUndefined();
  });

  test('calls that overlap, or queue behind a lock, each keep their own work', async ({
    traced,
  }) => {
    const tab = await traced(`let lock = Promise.resolve();
      async function locked(work) {
        const before = lock, { promise, resolve } = Promise.withResolvers();
        lock = promise;
        await before;
        try { await work(); } finally { resolve(); }
      }
      read('look', () => locked(async () => (await fetch('/slow'), await sleep(30))));
      add('queued', () => locked(() => send('DELETE', '/ok?queued')));
      add('beside', async () => (await sleep(10), void send('PUT', '/ok?beside')));`);
    const records = await Promise.all(['look', 'queued', 'beside'].map((name) => tab.call(name)));
    expect(records.map(requestsOf)).toEqual([
      ['GET /slow 200'],
      ['DELETE /ok?queued 200'],
      ['PUT /ok?beside 200'],
    ]);
  });

  test('where the cause cannot be told, the trace says so, and nothing is proven', async ({
    traced,
  }) => {
    const tab = await traced(`const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => (send('PUT', '/ok'), add('rendered'));
      read('render', () => void port2.postMessage(0));`);
    const record = await tab.call('render');
    expect(requestsOf(record)).toEqual(['PUT /ok 200 ?']);
    expect(record.trace.tools.added).toEqual(['rendered']);
    expect(record.trace.notes).toEqual([expect.stringContaining('something else may have')]);
    expect(record.findings).toMatchObject([{ rule: 'read-writes', severity: 'warning' }]);
  });

  test('a timer that is too long to wait for is reported, and not blamed on the next call', async ({
    traced,
  }) => {
    const tab = await traced(`const fired = Promise.withResolvers();
      add('later', () => void setTimeout(() => (send('PUT', '/ok'), fired.resolve()), 1300));
      read('next', () => fired.promise);`);
    const later = await tab.call('later', {}, { settle: 'own' });
    expect(later.trace).toEqual({ notes: [expect.stringContaining('left a timer running')] });
    expect((await tab.call('next')).trace).toEqual({});
  });
});

describe('the page', () => {
  test('behaves as before, and gets no more wrappers with each call', async ({ traced }) => {
    const tab = await traced(`class Own extends Error {}
      const parts = () => [fetch, setTimeout, console.error, Storage.prototype.setItem];
      const first = parts();
      add('look', async () => {
        const request = new Request('/ok', { method: 'POST', body: '{}', headers: { 'content-type': 'application/json' } });
        await fetch(request);
        const quota = (() => { try { localStorage.setItem(); } catch (error) { return error.name; } })();
        return {
          same: parts().every((part, index) => part === first[index]),
          types: [new Own() instanceof Error, new Error() instanceof Own, {} instanceof Error],
          storage: localStorage === window.localStorage,
          limit: Error.stackTraceLimit, used: request.bodyUsed, quota,
        };
      });`);
    for (const _ of [1, 2]) {
      expect(JSON.parse((await tab.call('look')).result)).toEqual({
        same: true,
        types: [true, false, false],
        storage: true,
        limit: 10,
        used: true,
        quota: 'TypeError',
      });
    }
    expect(await tab.page.evaluate(() => Object.getOwnPropertySymbols(Error).length)).toBe(0);
  });

  test('runs on when a call withdraws a tool that the host has not heard of yet', async ({
    traced,
  }) => {
    // Nothing ties a message to the call, so only the withdrawal is traced.
    const tab = await traced(`add('flicker', async () => {
      const controller = new AbortController();
      await new Promise((resolve) => {
        onmessage = () => {
          add('brief', undefined, controller).catch(() => {});
          add('kept');
          resolve();
        };
        postMessage(0);
      });
      controller.abort();
    });`);
    const { outcome, trace } = await tab.call('flicker');
    expect(outcome).toBe('ok');
    expect(trace.errors).toBeUndefined();
    expect(tab.names()).toEqual(['flicker', 'kept']);
  });

  test('keeps its own line beside a console error, between calls', async ({ traced }) => {
    const tab = await traced(`onclick = () => console.error('Mine'); add('tool');`);
    await tab.call('tool');
    // Messages reach the probe in order, so by this answer it has heard that the trace is over.
    await tab.host.settled();
    const logged = tab.page.waitForEvent('console', (message) => message.text() === 'Mine');
    await tab.page.mouse.click(1, 1);
    expect((await logged).location().url).toBe(tab.page.url());
  });

  test('a throw that a wrapper caught keeps its stack, which the result does not have', async ({
    traced,
  }) => {
    const tab = await traced(`function findRoom(hotel) { return hotel.rooms[0]; }
      const wrap = (execute) => async () => {
        try { return await execute(); } catch (error) {
          const text = error instanceof Error ? error.message : String(error);
          return { content: [{ type: 'text', text }], isError: true };
        }
      };
      add('book', wrap(async () => (await sleep(1), findRoom({}))));
      add('refuse', () => (new Error('Unrelated') instanceof Error, { error: 'Sold out' }));`);
    const { outcome, result, error } = await tab.call('book');
    expect(outcome).toBe('error');
    expect(error.cause).toMatchObject({ name: 'TypeError', stack: error.stack });
    expect(error.stack).toContain('at findRoom');
    expect(result).not.toContain('findRoom');
    expect((await tab.call('refuse')).error).toEqual({ name: 'ToolError', message: 'Sold out' });
  });
});
