import { defineConfig } from 'vitest/config';

// Apart from the main configuration, so that neither `npm test` nor CI ever spends a key.
export default defineConfig({
  test: { include: ['test/live/*.test.ts'], testTimeout: 600_000 },
});
