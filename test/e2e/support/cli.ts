import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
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

/** This process's own folder and variables, while a command runs in it. */
let own;

/** Starts the built CLI. `output` grows as it runs, and `done` adds its exit `status`. */
export function startCli(args, { env, cwd, input = '', command = [process.execPath, CLI] } = {}) {
  const [program, ...first] = command;
  const child = spawn(program, [...first, ...args], {
    cwd: cwd ?? own?.cwd,
    env: { ...(own?.env ?? process.env), ...UNSET, ...env },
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

/**
 * Gives `{status, stdout, stderr}`. Starting Node and Playwright is half of what a command costs, so
 * it runs in this process, unless another is running there. To test the process, use `startCli`.
 */
export function runCli(args, options = {}) {
  const needsProcess = own || options.command || ['mcp', 'open'].includes(args[0]);
  return needsProcess ? startCli(args, options).done : runHere(args, options);
}

async function runHere(args, { env, cwd = '.', input = '' }) {
  const output = { stdout: '', stderr: '' };
  const undo = [];
  const replace = (object, name, value) => {
    const before = Object.getOwnPropertyDescriptor(object, name);
    Object.defineProperty(object, name, { value, configurable: true, writable: true });
    undo.push(() => (before ? Object.defineProperty(object, name, before) : delete object[name]));
  };
  const variables = Object.entries({ ...process.env, ...UNSET, ...env });
  own = { cwd: process.cwd(), env: process.env };
  replace(process, 'env', Object.fromEntries(variables.filter(([, value]) => value !== undefined)));
  replace(process, 'stdin', Readable.from([Buffer.from(input)]));
  for (const name of ['stdout', 'stderr'])
    replace(process[name], 'write', (text) => ((output[name] += text), true));
  process.chdir(cwd);
  const restore = () => {
    if (undo.length === 0) return;
    for (const step of undo.splice(0)) step();
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal);
    process.chdir(own.cwd);
    process.exitCode = undefined;
  };
  // After a command that never ends, `own` stays set, so that later ones get a process.
  onTestFinished(restore);
  try {
    await (await import(resolve(DIST, 'cli/program.js'))).runCommand(args);
    return { status: process.exitCode ?? 0, ...output };
  } finally {
    restore();
    own = undefined;
  }
}

/** A folder with these files, removed when the test ends. */
export function tempFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ts-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
