import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { HEADLESS_FLAGS } from '../../../src/node/browser/launch.ts';
import { startCli } from './cli.ts';

/** Runs `toolscope open`, with a Chrome that needs no display and lets the test look in. */
export async function startOpen(args, { home, ...options }) {
  const chrome = join(home, 'chrome');
  const flags = `${HEADLESS_FLAGS.join(' ')} --no-sandbox --password-store=basic --remote-debugging-port=0`;
  writeFileSync(chrome, `#!/bin/sh\nexec '${process.env.CHROME_PATH}' "$@" ${flags}\n`, {
    mode: 0o755,
  });
  const env = { HOME: home, DISPLAY: ':stand-in', CHROME_PATH: chrome };
  const { child, output, done } = startCli(['open', ...args], { ...options, env });
  await expect.poll(() => output.stderr, { timeout: 60_000 }).toContain('Toolscope is open');

  const [port] = readFileSync(join(home, '.toolscope/profile/DevToolsActivePort'), 'utf8').split(
    '\n',
  );
  const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts();
  const find = (pattern) => context.pages().find((page) => pattern.test(page.url()));
  await expect.poll(() => find(/sidepanel/)).toBeDefined();
  return {
    env,
    page: find(/^http/),
    panel: find(/sidepanel/),
    async stop() {
      child.kill('SIGINT');
      return (await done).status;
    },
  };
}
