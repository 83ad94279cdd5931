import { globSync } from 'tinyglobby';
import { resolve } from 'node:path';
import { crx } from '@crxjs/vite-plugin';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'vite';
import manifest from './manifest.config.ts';
import packageJson from './package.json' with { type: 'json' };
import { reportTemplate } from './scripts/report-template-plugin.ts';
import { scriptSource } from './scripts/script-source-plugin.ts';
import { trimCrx } from './scripts/trim-crx-plugin.ts';

const at = (path: string): string => resolve(import.meta.dirname, path);

/** One part of `dist` for each mode. scripts/build.mjs builds them all. */
const PARTS: Record<string, () => UserConfig> = {
  extension: () => ({
    plugins: [react(), crx({ manifest }), trimCrx(), reportTemplate()],
    build: { target: 'chrome150', modulePreload: { polyfill: false } },
    worker: { format: 'es' },
    // Found later, a worker's dependencies would reload the panel in the middle of a call.
    optimizeDeps: { entries: ['extension/**/*.html', 'src/ui/**/*-worker.ts'] },
    // Not Vite's usual port, which the site under inspection is likely to have.
    server: {
      port: 7358,
      strictPort: true,
      hmr: { port: 7358 },
      cors: { origin: /^chrome-extension:\/\// },
    },
  }),
  cli: () => ({
    plugins: [scriptSource(), reportTemplate()],
    publicDir: false,
    // Bundled, because Node starts far sooner on a few files than on a tree of packages.
    ssr: {
      noExternal: true,
      external: Object.keys({ ...packageJson.dependencies, ...packageJson.peerDependencies }),
    },
    resolve: { mainFields: ['module', 'main'] },
    build: {
      target: 'node20',
      ssr: true,
      minify: true,
      rolldownOptions: {
        input: {
          main: at('src/cli/main.ts'),
          program: at('src/cli/program.ts'),
          library: at('src/node/index.ts'),
          playwright: at('src/playwright/index.ts'),
          'module-process': at('src/node/target/module/module-process.ts'),
        },
        // All in one folder, so that src/node/dist.ts finds the other parts from any chunk.
        output: {
          chunkFileNames: '[name]-[hash].js',
          // Nearly every command needs this file and all that it imports. Split by who uses which
          // module, that is some thirty small files, which Node is slow to load.
          codeSplitting: {
            groups: [
              {
                name: 'engine',
                test: /src[\\/]node[\\/]open-session\.ts$/,
              },
            ],
          },
          postBanner: ({ name }) => (name === 'main' ? '#!/usr/bin/env node' : ''),
        },
      },
    },
  }),
  kit: () => ({
    publicDir: false,
    build: {
      lib: {
        entry: { index: at('src/kit/index.ts'), react: at('src/kit/react.ts') },
        formats: ['es'],
      },
      rolldownOptions: {
        // The hook imports the built kit, which so stays one file that a page can load alone.
        external: (id, importer) =>
          id === 'react' || (id === './index.ts' && !!importer?.endsWith('/kit/react.ts')),
        makeAbsoluteExternalsRelative: false,
        output: { paths: { './index.ts': './index.js' } },
      },
    },
  }),
  playground: () => ({
    root: at('src/playground'),
    publicDir: false,
    resolve: { alias: { 'toolscope/kit': at('src/kit/index.ts') } },
    build: {
      // Its source is there to be read, in stack traces too.
      minify: false,
      modulePreload: false,
      rolldownOptions: {
        input: globSync('**/*.html', { cwd: at('src/playground'), absolute: true }),
        // The files that stand in for a server keep their names, since the guard reads addresses.
        output: { assetFileNames: 'assets/[name][extname]' },
      },
    },
  }),
};

export default defineConfig(({ mode }) => {
  const part = mode in PARTS ? mode : 'extension';
  const config = PARTS[part]!();
  const output = { outDir: at(`dist/${part}`), emptyOutDir: true, reportCompressedSize: false };
  return { ...config, logLevel: 'warn', build: { ...config.build, ...output } };
});
