import { expect } from 'vitest';
import { whyNoTools } from '../../src/core/tools/why-no-tools.ts';
import { runCli } from './support/cli.ts';
import { test } from './support/engine.ts';
import { ADD, after } from './support/site.ts';

const script = (body) => `<script>${ADD} var late = () => add('late'); ${body}</script>`;

const LATE_WAYS = {
  'a timer': `setTimeout(late, 300)`,
  'a chain of timers that bring tools': `(function next(n) { n < 8 ? (add('t' + n), setTimeout(next, 40, n + 1)) : late() })(0)`,
  'an interval that brings tools': `let n = 0; const id = setInterval(() => ++n < 5 ? add('t' + n) : (clearInterval(id), late()), 120); await new Promise((done) => setTimeout(done, 130))`,
  fetch: `fetch('/slow').then(late)`,
  'a slow body': `fetch('/trickle').then((response) => response.arrayBuffer()).then(late)`,
  'pages of a list': `(async () => { for (let n = 0; n < 6; n++) await fetch('/quick?page=' + n); late(); })()`,
  XMLHttpRequest: `const xhr = new XMLHttpRequest(); xhr.onload = late; xhr.open('GET', '/slow'); xhr.send()`,
  'import()': `import('/slow.js').then(late)`,
  'a script element': `document.head.append(Object.assign(document.createElement('script'), { src: '/slow.js', onload: late }))`,
  'an image': `Object.assign(new Image(), { src: '/slow', onerror: late })`,
  IndexedDB: `indexedDB.open(crypto.randomUUID()).onsuccess = late`,
  'a long run of tasks': `const { port1, port2 } = new MessageChannel(); const end = Date.now() + 300;
    port1.onmessage = () => { for (const t = Date.now() + 3; Date.now() < t; ); Date.now() < end ? port2.postMessage(0) : late(); }; port2.postMessage(0)`,
};

test.for(Object.entries(LATE_WAYS))(
  'waits for a tool that a call brings by %s',
  async ([, code], { open, site }) => {
    site.route('/slow', after(400));
    site.route('/slow.js', after(400));
    site.route('/quick', after(40));
    site.route('/trickle', (_, response) => {
      response.writeHead(200, { 'content-type': 'application/octet-stream' }).write('a');
      setTimeout(() => response.end(), 400);
    });
    const tab = await open(script(`add('go', async () => { ${code}; })`));
    await tab.call('go', {}, { settle: true });
    expect(tab.names()).toContain('late');
    expect(tab.gaps()).toEqual([]);
  },
);

const ENDLESS_WAYS = {
  'an interval of slow requests': `setInterval(() => fetch('/slow?at=' + Date.now()), 100)`,
  'a poll with a pause': `(async () => { for (;;) { await (await fetch('/quick')).text(); await new Promise((done) => setTimeout(done, 100)); } })()`,
  'a poll with a cursor': `(async () => { for (let n = 0; ; n++) await fetch('/quick?since=' + n); })()`,
  'a long poll': `(async () => { for (;;) await fetch('/held'); })()`,
  'server-sent events': `new EventSource('/stream')`,
  'a streamed body': `fetch('/stream').then(async ({ body }) => { for await (const _ of body); })`,
  'a clock': `(function tick() { setTimeout(tick, 50); })()`,
  'an animation': `(function draw() { requestAnimationFrame(draw); })()`,
  'a tool that is refreshed all the time': `let last; setInterval(() => { last?.abort(); add('fresh', undefined, (last = new AbortController())); }, 10)`,
};

test.for(Object.entries(ENDLESS_WAYS))('settles despite %s', async ([, code], { open, site }) => {
  site.route('/slow', after(400));
  site.route('/quick', after(30));
  site.route('/held', after(1100));
  site.route('/stream', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: hello\n\n'),
  );
  const tab = await open(script(`add('first'); ${code}`));
  expect(tab.gaps()).toEqual([]);
  expect(await tab.host.settled()).toBe(true);
});

test('a request that outlasts the wait is a gap, until it ends', async ({ open, site }) => {
  const asked = new Promise((resolve) => site.route('/never', (_, response) => resolve(response)));
  const tab = await open(script(`add('first'); fetch('/never?token=abc').then(late)`));
  expect(tab.gaps()).toEqual([
    expect.stringMatching(/may be missing: a request for \S+\/never had not/),
  ]);
  (await asked).end();
  await expect.poll(tab.gaps).toEqual([]);
  expect(tab.names()).toEqual(['first', 'late']);
});

test('`tools` reports a gap in its JSON, and fails on it only when asked to', async ({
  site,
  otherSite,
}) => {
  const url = site.page(`${script(`add('first')`)}<iframe src="${otherSite.page('')}"></iframe>`);
  const [lenient, strict] = await Promise.all([
    runCli(['tools', url, '--json']),
    runCli(['tools', url, '--fail-on-gaps']),
  ]);
  expect(JSON.parse(lenient.stdout).gaps).toEqual([
    { message: expect.stringContaining('not trusted') },
  ]);
  expect([lenient.status, strict.status]).toEqual([0, 1]);
  expect(strict.stderr).toContain(`--trust ${otherSite.origin}`);
});

test('overlapping calls add no wrappers to the page', async ({ open }) => {
  const tab = await open(
    script(
      `var first = [setTimeout, fetch]; add('pause', () => new Promise((done) => setTimeout(done, 5)))`,
    ),
  );
  await Promise.all(Array.from({ length: 50 }, () => tab.call('pause', {}, { settle: true })));
  expect(await tab.page.evaluate('first[0] === setTimeout && first[1] === fetch')).toBe(true);
});

test.for([
  [
    `if ('modelContext' in navigator) navigator.modelContext.registerTool({})`,
    /Chrome has removed/,
    [],
  ],
  [
    `navigator.modelContext.registerTool({})`,
    /Chrome has removed/,
    [expect.stringContaining('TypeError')],
  ],
  [`setUp()`, /An error may have stopped/, [expect.stringMatching(/setUp is not defined at http/)]],
  [`Promise.reject(new Error('no config'))`, /An error/, [expect.stringContaining('no config')]],
  [`navigator.modelContext ?? document.modelContext`, /^undefined$/, []],
])('an empty list names its cause: %s', async ([code, cause, errors], { open }) => {
  const { host } = await open(`<script>${code}</script>`);
  const why = whyNoTools(host.frames());
  expect([String(why.cause), why.errors]).toEqual([expect.stringMatching(cause), errors]);
});

test('waits for the promise that a page gives to its polyfill’s waitForToolsUntil', async ({
  open,
}) => {
  const tab = await open(
    script(`document.modelContext.waitForToolsUntil = () => {};
      add('go', () => void document.modelContext.waitForToolsUntil(
        new Promise((done) => setTimeout(done, 1100)).then(() => add('late'))));`),
  );
  await tab.call('go', {}, { settle: true });
  expect(tab.names()).toContain('late');
});
