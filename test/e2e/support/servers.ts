import { resolve } from 'node:path';
import { serveFolder } from '../../../src/cli/commands/open/serve.ts';
import { DIST } from './browser.ts';
import { startSite } from './site.ts';

async function site({}, provide) {
  const started = await startSite();
  await provide(started);
  started.close();
}

/** Fixtures for loopback servers. Each test gets its own, and so its own origins. */
export const SERVERS = {
  site,
  otherSite: site,

  /** The origin of the built playground. */
  playground: async ({}, provide) => {
    const { origin, server } = await serveFolder(resolve(DIST, 'playground'));
    await provide(origin);
    server.closeAllConnections();
    server.close();
  },
};
