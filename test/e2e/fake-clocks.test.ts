// Pages that test themselves replace the clock and the timers, which the probe must not depend on.
import { chromium } from 'playwright-core';
import { test as base, expect, onTestFinished } from 'vitest';
import { attach, open } from '../../src/node/index.ts';
import { OFFLINE } from './support/browser.ts';
import { bundle } from './support/bundle.ts';
import { SERVERS } from './support/servers.ts';
import { toolsHtml } from './support/site.ts';

const test = base.extend(SERVERS);

const NOW = 3_600_000;
const ECHO = `name: 'echo', sideEffect: 'read', execute: () => Date.now()`;

async function expectUsable(session) {
  onTestFinished(() => session.close());
  expect(await session.tools()).toMatchObject([{ name: 'echo' }]);
  expect(session.gaps()).toEqual([]);
  for (let round = 0; round < 2; round++)
    expect(await session.call('echo')).toMatchObject({ outcome: 'ok', result: NOW });
}

test('under @sinonjs/fake-timers', async ({ site }) => {
  site.route(
    '/timers.js',
    await bundle(`import { install } from '@sinonjs/fake-timers'; install({ now: ${NOW} });`),
  );
  await expectUsable(await open(site.page(`<script src="/timers.js"></script>${toolsHtml(ECHO)}`)));
});

test.for(['before', 'after'])(
  'under Playwright’s clock, paused %s the probe came',
  async (order, { site }) => {
    const args = ['--enable-features=WebMCP', OFFLINE];
    const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const pause = async () => {
      await page.clock.install({ time: 0 });
      await page.clock.pauseAt(NOW);
    };
    if (order === 'before') await pause();
    const session = await attach(page);
    if (order === 'after') await pause();
    await page.goto(site.page(toolsHtml(ECHO)));
    await expectUsable(session);
  },
);
