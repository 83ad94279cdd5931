import { defineConfig } from 'vitest/config';

// Apart from the main configuration, so that `npm test` needs no model.
export default defineConfig({
  test: {
    include: ['test/model/*.test.ts'],
    globalSetup: ['test/model/support/start-model.ts', 'test/e2e/support/find-browser.ts'],
    // The files take turns at one server.
    fileParallelism: false,
    testTimeout: 1_800_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
