import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { DIST } from './browser.ts';

export const CLI = resolve(DIST, 'cli/main.js');

/** A command gets no real key, and none of this process's settings for Playwright. */
const UNSET = {
  ANTHROPIC_API_KEY: undefined,
  GEMINI_API_KEY: undefined,
  OPENAI_API_KEY: undefined,
  PW_CHROMIUM_ATTACH_TO_OTHER: undefined,
  // Node reads these certificates at each start, and no test needs them.
  NODE_EXTRA_CA_CERTS: undefined,
};

/** Starts the built CLI. `output` grows as it runs, and `done` adds its exit `status`. */
export function startCli(args, { env, cwd, input = '', command = [process.execPath, CLI] } = {}) {
  const [program, ...first] = command;
  const child = spawn(program, [...first, ...args], {
    cwd,
    env: { ...process.env, ...UNSET, ...env },
  });
  onTestFinished(() => child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  child.stdin.on('error', () => {}).end(input);
  const done = new Promise((finish) =>
    child.on('close', (status) => finish({ status, ...output })),
  );
  return { child, output, done };
}

/** Gives `{status, stdout, stderr}`. */
export const runCli = (args, options) => startCli(args, options).done;

/** A folder with these files, removed when the test ends. */
export function tempFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ts-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
