// Builds the named parts of dist, or all of them: node scripts/build.mjs [extension cli kit playground]
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { build } from 'vite';

const named = process.argv.slice(2);
const parts = named.length > 0 ? named : ['extension', 'cli', 'kit', 'playground'];

// crxjs builds each content script with an option that Vite 8 has replaced, and takes no config for
// those builds. The new option does the same, so this one warning says nothing about our code.
const { warn } = console;
console.warn = (...args) => {
  if (!String(args[0]).includes('`inlineDynamicImports` option is ignored')) warn(...args);
};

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
