import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build, createServer, preview } from 'vite';
import { onTestFinished } from 'vitest';
import { tempFolder } from './cli.ts';

const FILES = {
  'index.html':
    '<!doctype html><title>Rooms</title><script type="module" src="/src/main.ts"></script>',
  'node_modules/hooks/package.json': '{"name":"hooks","version":"1.0.0","type":"module"}',
  // As a React hook does, it registers later, and returns what a handler throws as a failure.
  'node_modules/hooks/index.js': `export const first = (list) => list.at(0);
export function useTool({ execute, ...tool }) {
  const wrapped = async (input) => {
    try { return await execute(input); } catch (error) {
      const text = error instanceof Error ? error.message : String(error);
      return { content: [{ type: 'text', text }], isError: true };
    }
  };
  setTimeout(() => document.modelContext.registerTool({ ...tool, execute: wrapped }));
}`,
  'src/main.ts': `import './hooked.ts';
import { findRoom } from './rooms.ts';

interface Unused {
  lines: 'that the compiler removes';
}

document.modelContext.registerTool({
  name: 'find',
  description: 'Short',
  execute: () => findRoom({}),
});`,
  'src/hooked.ts': `import { useTool } from 'hooks';
import { findRoom } from './rooms.ts';

useTool({
  name: 'hooked',
  description: 'Short',
  execute: () => findRoom({}),
});`,
  'src/rooms.ts': `import { first } from 'hooks';

type Hotel = { rooms?: string[] };

export function findRoom(hotel: Hotel): string {
  return first(hotel.rooms) + ' is free';
}`,
};

/** A small TypeScript app, served by Vite's dev server or built with this `sourcemap` setting. */
export async function mappedApp(sourcemap) {
  const root = realpathSync(tempFolder());
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const at = { host: '127.0.0.1', port: 0 };
  const config = {
    root,
    configFile: false,
    logLevel: 'error',
    optimizeDeps: { include: ['hooks'], noDiscovery: true },
    build: { sourcemap },
    server: { ...at, watch: null },
    preview: at,
  };
  if (sourcemap !== 'dev') await build(config);
  const server = await (sourcemap === 'dev'
    ? (await createServer(config)).listen()
    : preview(config));
  onTestFinished(() => server.close());
  return { root, url: server.resolvedUrls.local[0] };
}
