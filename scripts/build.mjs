// Builds the named parts of dist, or all of them: node scripts/build.mjs [extension cli kit playground]
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { build } from 'vite';

const named = process.argv.slice(2);
const parts = named.length > 0 ? named : ['extension', 'cli', 'kit', 'playground'];

for (const mode of parts) {
  await build({ mode });
  if (mode === 'cli') chmodSync('dist/cli/main.js', 0o755);
  if (mode === 'kit') {
    execFileSync(
      process.execPath,
      ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'],
      {
        stdio: 'inherit',
      },
    );
  }
  console.log(`Built dist/${mode}`);
}
