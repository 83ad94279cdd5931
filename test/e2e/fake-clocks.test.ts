// Pages that test themselves replace the clock and the timers, which the probe must not depend on.
import { createRequire } from 'node:module';
import { build } from 'vite';
import { test as base, expect, onTestFinished } from 'vitest';
import { open } from '../../src/node/index.ts';
import { SERVERS } from './support/servers.ts';
import { toolsHtml } from './support/site.ts';

const test = base.extend(SERVERS);

const ECHO = `name: 'echo', sideEffect: 'read', execute: () => Date.now()`;

async function expectUsable(url, options) {
  const session = await open(url, options);
  onTestFinished(() => session.close());
  expect(await session.tools()).toMatchObject([{ name: 'echo' }]);
  expect(session.gaps()).toEqual([]);
  for (let round = 0; round < 2; round++)
    expect(await session.call('echo')).toMatchObject({ outcome: 'ok', result: 42 });
}

test('under @sinonjs/fake-timers', async ({ site }) => {
  const entry = createRequire(import.meta.url).resolve('@sinonjs/fake-timers');
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    build: { write: false, lib: { entry, name: 'FakeTimers', formats: ['iife'] } },
  });
  site.route('/timers.js', `${output[0].code}\nFakeTimers.install({ now: 42 });`);
  await expectUsable(site.page(`<script src="/timers.js"></script>${toolsHtml(ECHO)}`));
});

test('under Playwright’s clock', async ({ site }) => {
  await expectUsable(site.page(toolsHtml(ECHO)), {
    setup: ({ page }) => page.clock.setFixedTime(42),
  });
});
