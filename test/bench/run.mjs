import { resolve } from 'node:path';
import { runnerImport } from 'vite';

// Node 20 cannot run TypeScript by itself.
const { module } = await runnerImport(resolve(import.meta.dirname, 'main.ts'));
await module.main();
