// What must hold on every Chrome. `npm run test:browsers` runs it on the other versions too.
import { describe, expect } from 'vitest';
import { asJavaScript } from '../../src/core/calls/log/copy-as.ts';
import { runCli } from './support/cli.ts';
import { test } from './support/engine.ts';
import { ADD, toolsHtml } from './support/site.ts';

const script = (body) => `<script>${ADD} ${body}</script>`;
const form = (attributes = '', name = 'book') =>
  `<form toolname="${name}" tooldescription="Book a table" ${attributes}><input name="who" pattern="[a-z]*"><button>Book</button></form>`;
const respond = (answer) =>
  `onsubmit="event.preventDefault(); (window.booked ??= []).push(who.value); if (event.agentInvoked) event.respondWith(${answer})"`;
const ECHO = respond('Promise.resolve(who.value)');
/** Each response waits until the test calls its function in `answers`. */
const HELD = respond(
  'new Promise((done) => { const { value } = who; (window.answers ??= []).push(() => done(value)) })',
);
const linked = (text) => `<script type="application/ld+json">{"from": "${text}"}</script>`;

/** Starts a call of a form, and resolves once the form waits for its user. */
async function fill(tab, args = { who: 'ann' }) {
  const controller = new AbortController();
  let onWaiting;
  const waiting = new Promise((resolve) => (onWaiting = resolve));
  const onPhase = (phase) => phase === 'waiting' && onWaiting();
  const ended = tab.call('book', args, { signal: controller.signal, onPhase });
  await Promise.race([waiting, ended]);
  return { ended, cancel: () => controller.abort() };
}

describe('sources and frames', () => {
  test('lists and calls a tool of each source', async ({ open }) => {
    const tab = await open(
      `${form(`toolautosubmit ${ECHO}`)}${script(`
      add('imperative', ({ who }) => who);
      window.__agentTools = [{ name: 'agent', description: 'd', handler: ({ who }) => who }];
      Object.defineProperty(navigator, 'modelContext', { value: { registerTool() {} }, configurable: true });
      navigator.modelContext.registerTool({ name: 'polyfill', description: 'd', execute: ({ who }) => who });`)}`,
    );
    expect(tab.tools().map(({ name, source }) => `${name} ${source}`)).toEqual([
      'agent agent-tools',
      'book declarative',
      'imperative imperative',
      'polyfill polyfill',
    ]);
    for (const name of [...tab.names(), ...tab.names()]) {
      expect(await tab.call(name, { who: 'ann' }), name).toMatchObject({
        outcome: 'ok',
        result: 'ann',
      });
    }
  });

  test('lists each frame once, and calls the tool in its own frame', async ({
    open,
    site,
    otherSite,
  }) => {
    const frame = (server, says) =>
      `<iframe allow="tools" src="${server.page(script(`add('shared', () => '${says}')`) + form('', says))}"></iframe>`;
    const tab = await open(
      script(`add('shared', () => 'top')`) + frame(site, 'same') + frame(otherSite, 'cross'),
    );
    expect(tab.gaps()).toEqual([]);
    expect(tab.names()).toEqual(['shared', 'same', 'shared', 'cross', 'shared']);
    const shared = tab.tools().filter(({ name }) => name === 'shared');
    const records = await Promise.all(shared.map((tool) => tab.call('shared', {}, { tool })));
    expect(records.map(({ result, frame }) => [result, frame?.position])).toEqual([
      ['top', undefined],
      ['same', '1'],
      ['cross', '2'],
    ]);
  });

  test('lists every tool of a page that awaits each registration', async ({ open }) => {
    const tab = await open(
      script(`(async () => { for (let n = 0; n < 140; n++) await add('t' + n); })()`),
    );
    expect([tab.names().length, tab.gaps()]).toEqual([140, []]);
  });

  test('lists a form that is drawn beside other registrations', async ({ open }) => {
    const tab = await open(
      script(`onload = () => requestAnimationFrame(() => {
        document.body.innerHTML = ${JSON.stringify(form())};
        for (const name of 'xyz') add(name);
      })`),
    );
    expect(tab.names()).toEqual(['book', 'x', 'y', 'z']);
  });

  test('waits for the promises given to waitForToolsUntil, and adds no such method', async ({
    open,
  }) => {
    const tab = await open(
      script(`add('waitForToolsUntil' in Object.getPrototypeOf(document.modelContext) ? 'native' : 'none');
      for (const ms of [0, 1300]) document.modelContext.waitForToolsUntil(
        new Promise((done) => setTimeout(done, ms)).then(() => add('after' + ms)));
      add('survived');`),
    );
    const names = tab.names();
    if (names.includes('native'))
      expect(names).toEqual(['after0', 'after1300', 'native', 'survived']);
    else expect(names).not.toContain('survived');
  });

  test('keeps the output schema, and reads an absent input schema as none', async ({ open }) => {
    const tab = await open(toolsHtml(`name: 'a', outputSchema: { type: 'string' }`));
    expect(tab.tools()).toMatchObject([
      { inputSchema: undefined, outputSchema: { type: 'string' } },
    ]);
  });

  test('the built CLI calls a tool', async ({ site }) => {
    const url = site.page(script(`add('echo', (input) => input)`));
    const { status, stdout } = await runCli(['call', url, 'echo', '{"toString": 1}', '--json']);
    expect([status, JSON.parse(stdout).result]).toEqual([0, { toString: 1 }]);
  });

  test('a call copied as JavaScript runs in the console', async ({ open, site }) => {
    const inner = `<iframe src="${site.page(script(`add('echo', () => 'the frame')`))}"></iframe>`;
    const tab = await open(inner + script(`add('echo', ({ who }) => (window.got = who))`));
    const code = asJavaScript({ tool: 'echo', source: 'imperative', args: { who: 'ann' } });
    await tab.page.evaluate(`(async () => { ${code} })()`);
    expect(await tab.page.evaluate('got')).toBe('ann');
  });
});

describe('outcomes', () => {
  test('each way to end has its outcome', async ({ open }) => {
    const tab = await open(
      script(`
        add('fails', () => ({ content: [{ type: 'text', text: '{"success":false,"error":"No such shelf"}' }] }));
        add('throws', () => { throw new Error('Could not save', { cause: { message: 'Disk full', code: 28 } }); });
        add('cyclic', () => window);
        add('hangs', () => new Promise(() => {}));
        add('leaves', () => new Promise(() => location.reload()));`),
    );
    expect(await tab.call('fails')).toMatchObject({
      outcome: 'error',
      error: { message: 'No such shelf' },
    });
    expect(await tab.call('throws')).toMatchObject({
      outcome: 'threw',
      error: { message: 'Could not save', cause: { message: 'Disk full', fields: { code: 28 } } },
      agentError: expect.stringMatching(/^(Unknown|Operation)Error/),
    });
    expect(await tab.call('cyclic')).toMatchObject({
      outcome: 'error',
      error: { name: 'InvalidResult' },
    });
    expect(await tab.call('hangs', [])).toMatchObject({ outcome: 'invalid', sent: false });
    expect(await tab.call('hangs', {}, { confirm: async () => 'No' })).toMatchObject({
      outcome: 'denied',
    });
    expect(await tab.call('hangs', {}, { timeoutMs: 50 })).toMatchObject({
      outcome: 'timeout',
      sent: true,
    });
    expect(await tab.call('leaves')).toMatchObject({ outcome: 'gone', sent: true });
  });

  test('a cancelled call is aborted in the page, where the browser passes a signal', async ({
    open,
  }) => {
    const tab = await open(
      script(`add('wait', (_, client) => new Promise(() => (window.client = client ?? {})))`),
    );
    const controller = new AbortController();
    const ended = tab.call('wait', {}, { signal: controller.signal });
    await tab.page.waitForFunction('window.client');
    controller.abort();
    expect(await ended).toMatchObject({ outcome: 'cancelled', sent: true });
    await tab.page.waitForFunction('client.signal?.aborted ?? true');
  });

  test('calls run once each and in order, also of a tool that has only just come', async ({
    open,
  }) => {
    const tab = await open(
      script(`var seen = []; const note = ({ n }) => seen.push(n); add('old', note);`),
    );
    await tab.page.evaluate(`void add('new', note)`);
    await expect.poll(tab.names).toEqual(['new', 'old']);
    const order = Array.from({ length: 20 }, (_, n) => n);
    await Promise.all(order.map((n) => tab.call(n % 2 ? 'old' : 'new', { n })));
    expect(await tab.page.evaluate('seen')).toEqual(order);
  });

  test('a tool that replaces itself keeps its result, and its successor can be called', async ({
    open,
  }) => {
    const tab = await open(
      script(`(function next(n) {
        const controller = new AbortController();
        add('step', async () => (controller.abort(), next(n + 1), await 0, n), controller);
      })(1)`),
    );
    for (const result of ['1', '2', '3']) {
      expect(await tab.call('step', {}, { settle: true })).toMatchObject({ outcome: 'ok', result });
    }
  });

  test('a call that the browser refuses did not throw, and was not sent', async ({
    open,
    site,
  }) => {
    const inner = site.page(script(`add('boxed')`));
    const tab = await open(
      `<iframe sandbox="allow-scripts" allow="tools" src="${inner}"></iframe>`,
    );
    const record = await tab.call('boxed');
    expect(record).toMatchObject({ outcome: 'error', sent: false });
    expect(record.error.message).toContain('allow-same-origin');
  });

  test('a dialog is recorded with its answer, for its own call alone', async ({ open }) => {
    const tab = await open(
      script(`let done; add('slow', () => new Promise((resolve) => (done = resolve)));
        add('archive', () => [confirm('Archive the list?'), done('slow')][0]);`),
    );
    const [slow, archive] = await Promise.all([tab.call('slow'), tab.call('archive')]);
    expect(archive.trace.dialogs).toEqual([
      { type: 'confirm', message: 'Archive the list?', answer: false },
    ]);
    expect(slow.trace).toBeUndefined();
  });
});

describe('forms', () => {
  test('a waiting form refuses a second call, and survives Cancel', async ({ open }) => {
    const tab = await open(form(ECHO));
    const first = await fill(tab);
    expect(await tab.call('book', { who: 'bob' })).toMatchObject({
      outcome: 'error',
      sent: false,
      error: { name: 'FormBusy' },
    });
    expect(await tab.page.inputValue('input')).toBe('ann');
    first.cancel();
    expect(await first.ended).toMatchObject({ outcome: 'cancelled', unsubmitted: true });

    for (const who of ['cat', 'dan']) {
      const { ended } = await fill(tab, { who });
      await tab.page.click('button');
      expect(await ended).toMatchObject({ outcome: 'ok', result: who });
    }
  });

  test("a slow response is never another call's answer, even after Cancel", async ({ open }) => {
    const tab = await open(form(`toolautosubmit ${HELD}`));
    const controller = new AbortController();
    const first = tab.call('book', { who: 'ann' }, { signal: controller.signal });
    expect((await tab.call('book', { who: 'bob' })).error.name).toBe('FormBusy');
    controller.abort();
    expect(await first).toMatchObject({ outcome: 'cancelled', sent: true });
    expect((await tab.call('book', { who: 'cat' })).error.name).toBe('FormBusy');

    await tab.page.evaluate('answers[0]()');
    await tab.host.settled();
    const last = tab.call('book', { who: 'dan' });
    await tab.page.waitForFunction('answers[1]?.() ?? answers.length > 1');
    expect(await last).toMatchObject({ outcome: 'ok', result: 'dan' });
    expect(await tab.page.evaluate('booked')).toEqual(['ann', 'dan']);
  });

  test('of parallel calls of forms that navigate, one runs and the others say that they did not', async ({
    open,
    site,
  }) => {
    const received = [];
    site.route('/book', (request, response) => {
      received.push(request.url);
      response.writeHead(200, { 'content-type': 'text/html' }).end(linked('the booking'));
    });
    const attributes = 'toolautosubmit action="/book"';
    const tab = await open(form(attributes) + form(attributes, 'other'));
    const records = await Promise.all(
      ['book', 'book', 'other', 'book', 'other'].map((name, n) =>
        tab.call(name, { who: 'abcde'[n] }),
      ),
    );
    expect(records[0]).toMatchObject({ outcome: 'ok', result: '{"from": "the booking"}' });
    for (const record of records.slice(1)) expect(record.outcome).not.toBe('ok');
    expect(received).toEqual(['/book?who=a']);
  });

  test("another agent's call is left alone, and one that replaces ours does not crash the tab", async ({
    open,
  }) => {
    const tab = await open(form(ECHO));
    const otherAgent = () =>
      tab.page.evaluate(`(async () => {
        const [tool] = await document.modelContext.getTools();
        const input = { who: 'eve', [Symbol.toPrimitive]: () => '{"who": "eve"}' };
        void document.modelContext.executeTool(tool, input);
      })()`);
    const ours = await fill(tab);
    await otherAgent();
    expect(await ours.ended).toMatchObject({ outcome: 'cancelled', unsubmitted: true });
    ours.cancel();
    expect((await tab.call('book', { who: 'bob' })).error.name).toBe('FormBusy');
    await tab.page.click('button');
    expect(await tab.page.evaluate('booked')).toEqual(['eve']);
  });

  test('says why a form ended without a result', async ({ open }) => {
    const tab = await open(
      form(ECHO) + form('toolautosubmit onsubmit="event.preventDefault()"', 'mute'),
    );
    const reset = await fill(tab);
    await tab.page.evaluate('document.forms[0].reset()');
    expect(await reset.ended).toMatchObject({ outcome: 'cancelled', unsubmitted: true });

    const invalid = await fill(tab);
    await tab.page.fill('input', '123');
    await tab.page.click('button');
    expect(await invalid.ended).toMatchObject({
      outcome: 'error',
      unsubmitted: true,
      error: { message: expect.stringMatching(/failed validation.* who: .*not shown here/) },
    });

    expect((await tab.call('mute')).error.message).toContain('respondWith()');
    expect(await tab.call('book', { whom: 'ann' })).toMatchObject({
      outcome: 'error',
      sent: false,
      error: { message: expect.stringContaining('no control named whom') },
    });

    const removed = await fill(tab);
    await tab.page.evaluate('document.forms[0].remove()');
    expect(await removed.ended).toMatchObject({ outcome: 'gone', unsubmitted: true });
  });

  test('a response that rejects threw', async ({ open }) => {
    const tab = await open(
      form(`toolautosubmit ${respond("Promise.reject(new RangeError('full'))")}`),
    );
    expect(await tab.call('book')).toMatchObject({
      outcome: 'threw',
      error: { name: 'RangeError' },
    });
  });

  test.for([
    ['with a body', linked('the error page')],
    ['without one', ''],
  ])('a form whose page answers HTTP 500 %s has failed', async ([, body], { open, site }) => {
    site.route('/broken', (_, response) =>
      response.writeHead(500, { 'content-type': 'text/html' }).end(body),
    );
    const tab = await open(form('toolautosubmit action="/broken"'));
    expect(await tab.call('book')).toMatchObject({
      outcome: 'error',
      sent: true,
      error: { message: expect.stringContaining('HTTP 500') },
    });
  });

  test('a form that stays on its page can be called again', async ({ open, site }) => {
    site.route('/empty', (_, response) => response.writeHead(204).end());
    site.route('/framed', linked('the frame'));
    const tab = await open(
      `${form('toolautosubmit action="/empty"')}${form('toolautosubmit action="/framed" target="out"', 'framed')}<iframe name="out"></iframe>`,
    );
    for (const name of ['book', 'book', 'framed', 'framed']) {
      expect(await tab.call(name), name).toMatchObject({ outcome: 'ok' });
    }
  });
});
