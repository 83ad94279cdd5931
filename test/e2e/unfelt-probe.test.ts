// Each page runs without the probe, and then with it and the panel closed. It must observe the same.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'vitest';
import { attach } from '../../src/node/index.ts';
import { bundle } from './support/bundle.ts';
import { expectOutcome, runTool } from './support/panel.ts';
import { answers } from './support/site.ts';
import { test } from './support/test.ts';

/** `start` sets the library up, and `extra` is what only it can observe. */
const LIBRARIES = {
  'no library': '',
  'zone.js': `import 'zone.js';
    extra = () => Zone.current.fork({ name: 'app' }).run(async () => {
      const zones = [];
      await new Promise((done) => setTimeout(() => done(zones.push(Zone.current.name))));
      await new Promise((done) => fetch('/api/notes').then(() => done(zones.push(Zone.current.name))));
      return zones;
    });`,
  MSW: `import { http, HttpResponse } from 'msw';
    import { setupWorker } from 'msw/browser';
    start = setupWorker(http.post('/api/notes', () => HttpResponse.json('mock'))).start({ quiet: true, onUnhandledRequest: 'bypass' });`,
  Sentry: `import * as Sentry from '@sentry/browser';
    const events = [];
    Sentry.init({ dsn: location.origin.replace('//', '//key@') + '/1', beforeSend: (event) => (events.push(event), null) });
    extra = async () => {
      await fetch('http://127.0.0.1:1/').catch(Sentry.captureException);
      await Sentry.flush();
      return events.map(({ exception }) => exception.values[0].stacktrace.frames.map(({ filename }) => filename));
    };`,
  'fake timers': `import { install } from '@sinonjs/fake-timers';
    const clock = install({ now: 5 });
    advance = () => clock.tick(10);
    extra = () => [Date.now(), clock.countTimers()];`,
  SES: `lockdown({ errorTaming: 'unsafe', overrideTaming: 'severe' });
    extra = () => [Object.isFrozen(Object.prototype), new Compartment().evaluate('1 + 1')];`,
};

const script = (library) => `let start, extra, advance;
  ${library}
  const register = () => document.modelContext.registerTool({ name: 'count', description: 'Counts the notes', execute: async () => (await fetch('/api/notes')).status });
  Promise.resolve(start).then(register);
  const framesOf = ({ stack }) => String(stack).split('\\n').slice(1).map((line) => /\\S+(?=:\\d+:\\d+)/.exec(line)?.[0]);
  const inTimer = (set) => new Promise((done) => {
    const timer = set(function (...args) { clearInterval(timer); done([args, framesOf(new Error())]); }, 1, 'given');
    advance?.();
  });
  window.observe = async () => {
    await start;
    let reads = 0;
    const posted = await fetch('/api/notes', { get method() { reads++; return 'POST'; } });
    const worker = new Worker('/empty.js');
    return {
      reads,
      posted: [posted.url, await posted.json()],
      failure: await fetch('http://127.0.0.1:1/').catch(framesOf),
      timers: [await inTimer(setTimeout), await inTimer(setInterval)],
      worker: worker.constructor === Worker,
      globals: Reflect.ownKeys(window).map(String).sort(),
      extra: await extra?.(),
    };
  };`;

/** The probe watches for a polyfill until the page has started. */
const IS_PLAIN = `Object.getPrototypeOf(Navigator.prototype) === Object.prototype && Function.prototype.toString.call(Object.defineProperty).includes('defineProperty')`;

test.for(Object.keys(LIBRARIES))('under %s', async (name, { browser, site }) => {
  site.route('/app.js', await bundle(script(LIBRARIES[name])));
  site.route('/empty.js', '');
  site.route(
    '/ses.js',
    name === 'SES'
      ? readFileSync(
          createRequire(import.meta.url)
            .resolve('ses')
            .replace('.cjs', '.umd.js'),
          'utf8',
        )
      : '',
  );
  site.route('/api/notes', answers(200, '"server"'));
  site.route(
    '/mockServiceWorker.js',
    readFileSync(createRequire(import.meta.url).resolve('msw/mockServiceWorker.js'), 'utf8'),
  );
  const url = site.route(
    '/',
    '<!doctype html><title>App</title><script src="/ses.js"></script><script src="/app.js"></script>',
  );

  // The browser crashes on a toolbar click in another context, so each is closed before the next step.
  const inOwnContext = async (work) => {
    const context = await browser.context.browser().newContext();
    return work(await context.newPage()).finally(() => context.close());
  };
  const expected = await inOwnContext((bare) =>
    bare.goto(url).then(() => bare.evaluate('observe()')),
  );

  await browser.trust(site.origin);
  const page = await browser.openTab(url);
  expect(await page.evaluate('observe()')).toEqual(expected);
  await expect.poll(() => page.evaluate(IS_PLAIN)).toBe(true);

  const panel = await browser.openPanel(page);
  await runTool(panel, 'count');
  expect(await expectOutcome(panel, 'ok')).toContain('200');

  await inOwnContext(async (attached) => {
    const session = await attach(attached, { trust: [site.origin] });
    await session.goto(url);
    expect([await session.tools(), session.gaps()]).toMatchObject([[{ name: 'count' }], []]);
    expect(await session.call('count')).toMatchObject({ outcome: 'ok', result: 200 });
  });
});
