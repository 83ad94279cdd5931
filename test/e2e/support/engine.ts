import { resolve } from 'node:path';
import { test as base } from 'vitest';
import { findChrome } from '../../../src/node/browser/find-chrome.ts';
import { launchChrome } from '../../../src/node/browser/launch.ts';
import { probePages } from '../../../src/node/browser/probe-pages.ts';
import { gapsOf } from '../../../src/core/tools/gaps.ts';
import { listTools } from '../../../src/core/tools/host.ts';
import { pipelineOn } from '../../fakes/host.ts';
import { OFFLINE } from './browser.ts';
import { startSite } from './site.ts';

const SHIM = process.env.TOOLSCOPE_TEST_SHIM;

/** Drives the engine as the CLI does, but in this process, with one browser for the whole file. */
export const test = base.extend({
  engine: [
    async ({}, provide) => {
      const sites = [await startSite(), await startSite()];
      const flags = [OFFLINE, '--disable-back-forward-cache'];
      const context = await launchChrome({ chrome: await findChrome(), sandbox: false, flags });
      if (SHIM) await context.addInitScript({ path: resolve(`test/browsers/shim-${SHIM}.js`) });
      const { follow } = await probePages(context, { origins: sites.map(({ origin }) => origin) });
      await provide({ context, follow, sites });
      await context.close();
      for (const site of sites) site.close();
    },
    { scope: 'file' },
  ],
  site: ({ engine }, provide) => provide(engine.sites[0]),
  otherSite: ({ engine }, provide) => provide(engine.sites[1]),

  /** Loads HTML in a new tab, and waits until it has settled. */
  open: async ({ engine, site }, provide) => {
    const pages = [];
    await provide(async (html) => {
      const page = await engine.context.newPage();
      pages.push(page);
      const { host } = engine.follow(page);
      await page.goto(site.page(html), { waitUntil: 'domcontentloaded' });
      await host.settled();
      const tools = () => listTools(host.frames());
      return {
        page,
        host,
        tools,
        names: () => tools().map(({ name }) => name),
        gaps: () => gapsOf(host.frames()).map(({ message }) => message),
        call: (name, args = {}, { timeoutMs = 20_000, ...more } = {}) =>
          pipelineOn(host, { timeoutMs: () => timeoutMs }).call({
            tool: tools().find((tool) => tool.name === name),
            args,
            caller: 'user',
            ...more,
          }),
      };
    });
    await Promise.all(pages.map((page) => page.close()));
  },
});
