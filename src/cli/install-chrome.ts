import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import which from 'which';
import { report } from './output.ts';
import { findChrome, NoChromeError } from '../node/browser/find-chrome.ts';

function run(command: string, ...args: string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { env, stdio: ['ignore', 2, 2] }).status === 0;
}

function fromDebian(): void {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return;
  report("Installing Debian's Chromium…");
  run('apt-get', 'update', '-qq');
  run(
    'apt-get',
    'install',
    '-y',
    '-qq',
    '--no-install-recommends',
    'chromium',
    'fonts-dejavu-core',
  );
}

function fromPlaywright(): void {
  report("Downloading Playwright's Chromium…");
  const folder = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  run(process.execPath, join(folder, 'cli.js'), 'install', '--no-shell', 'chromium');
}

/** As `findChrome`, but tries to install one before it gives up. */
export async function findOrInstallChrome(): Promise<string> {
  for (const install of [fromDebian, fromPlaywright]) {
    try {
      return await findChrome();
    } catch (error) {
      if (!(error instanceof NoChromeError)) throw error;
      install();
    }
  }
  return findChrome();
}
