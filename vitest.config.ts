import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { reportTemplate } from './scripts/report-template-plugin.ts';
import { scriptSource } from './scripts/script-source-plugin.ts';

export default defineConfig({
  plugins: [scriptSource(), reportTemplate()],
  resolve: { alias: { 'toolscope/kit': resolve('src/kit/index.ts') } },
  test: {
    reporters: ['default', './test/support/totals-reporter.ts'],
    // The default for two cores is one worker, which spends much of its time waiting for Chrome.
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/unit/**/*.test.{ts,tsx}'], testTimeout: 60_000 },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          // The files of one worker share its browser.
          isolate: false,
          server: { deps: { external: [/[\\/]dist[\\/]cli[\\/]/] } },
          globalSetup: 'test/e2e/support/find-browser.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 20_000, interval: 25 } },
        },
      },
    ],
  },
});
