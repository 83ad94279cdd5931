import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { devDependencies } from '../../package.json';
import { runCli, tempFolder } from './support/cli.ts';
import { startOpen } from './support/open.ts';
import { toolRow } from './support/panel.ts';
import { ADD, startSite, toolsHtml } from './support/site.ts';

const run = promisify(execFile);

const shop = (tools) => `<script>${ADD} ${tools}</script>
  <button onclick="setTimeout(add, 300, 'checkout')">Add to cart</button>`;

async function expectUsableAlone(cwd) {
  const npx = { cwd, command: ['npx', '--no', 'toolscope'] };
  const tools = await runCli(['tools', 'page.html', '--json'], npx);
  expect(JSON.parse(tools.stdout).tools).toMatchObject([{ name: 'packed' }]);
  expect(await runCli(['lint', 'page.html'], npx)).toMatchObject({ status: 0 });
  expect(await runCli(['lint', 'page.html', '--preset', 'strict'], npx)).toMatchObject({
    status: 1,
  });

  // It stands in for a display, which it can only on Linux.
  if (process.platform !== 'linux') return;
  const opened = await startOpen([], {
    cwd,
    home: cwd,
    command: [join(cwd, 'node_modules/.bin/toolscope')],
  });
  await toolRow(opened.panel, 'addTodoItem').waitFor();
  await opened.stop();
}

test(
  "a team's Playwright suite uses the packed package, which also works alone",
  { timeout: 300_000 },
  async () => {
    // Without "type": "module", as `npm init playwright` leaves a project.
    const cwd = tempFolder({
      'package.json': '{}',
      'tools.json': '[{"name": "listed"}]',
      'page.html': toolsHtml(`name: 'packed'`),
    });
    cpSync(resolve('test/e2e/consumer'), cwd, { recursive: true });
    // Without the scripts, which would rebuild dist under the other tests.
    const packed = await run('npm', [
      'pack',
      '--ignore-scripts',
      '--json',
      '--pack-destination',
      cwd,
    ]);
    const install = (...packages) =>
      run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages], { cwd });
    await install(`./${JSON.parse(packed.stdout)[0].filename}`);
    await expectUsableAlone(cwd);
    await install(
      ...['@playwright/test', '@types/node'].map((name) => `${name}@${devDependencies[name]}`),
    );
    const types = await runCli(['-p', cwd], {
      command: [process.execPath, resolve('node_modules/typescript/bin/tsc')],
    });
    expect(types).toMatchObject({ status: 0, stdout: '' });

    const site = await startSite();
    onTestFinished(() => site.close());
    let lastRun;
    /** Runs the suite. Gives each test's error, or else its status, by its title. */
    async function playwright(...args) {
      const command = [process.execPath, 'node_modules/@playwright/test/cli.js', 'test'];
      const env = { SHOP_URL: site.origin, CI: undefined };
      const { stdout } = await runCli(['--reporter=json', ...args], { cwd, command, env });
      const { specs } = JSON.parse(stdout).suites[0];
      const results = specs.map(({ title, tests }) => [title, tests[0].results[0]]);
      lastRun = Object.fromEntries(results);
      return {
        workers: new Set(results.map(([, { parallelIndex }]) => parallelIndex)).size,
        ...Object.fromEntries(
          results.map(([title, { status, error }]) => [title, error?.message ?? status]),
        ),
      };
    }

    site.route('/shop', shop(`add('search'); add('filter');`));
    expect(await playwright('--update-snapshots')).toEqual({
      workers: 2,
      'waits for a tool that a click brings, and calls it': 'passed',
      'keeps its contract': 'passed',
      'opens a file with the library': 'passed',
      'fails: a tool that is misspelt': expect.stringMatching(
        /Received: filter, search\nDid you mean "search"\?/,
      ),
      'fails: a check with gaps': expect.stringMatching(/search was skipped: it is excluded/),
      'fails: the strict rules': expect.stringMatching(
        /search\n +error [^]*How to fix[^]*errors, 1 note in 2 tools/,
      ),
    });
    expect(
      Object.values(lastRun).flatMap(({ steps = [] }) => steps.map(({ title }) => title)),
    ).toContain('Call tool checkout');
    const attached = (title) =>
      lastRun[title].attachments
        .map(({ name, body }) => `${name} ${body && Buffer.from(body, 'base64').toString()}`)
        .join();
    expect(attached('waits for a tool that a click brings, and calls it')).toMatch(
      /^checkout\.json .*"outcome": "ok"/s,
    );
    expect(attached('fails: the strict rules')).toMatch(
      /toolscope-report\.html <!doctype html>.*"verdict":"fail"/s,
    );
    const folder = join(cwd, 'shop.spec.ts-snapshots');
    expect(readdirSync(folder)).toEqual(['keeps-its-contract-1.contract.json']);
    const saved = () =>
      JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8')).tools.length;

    site.route('/shop', shop(`add('search');`));
    expect((await playwright('-g', 'contract'))['keeps its contract']).toMatch(
      /filter\n +error .*removed[^]*--update-snapshots/,
    );
    expect(saved()).toBe(2);
    expect((await playwright('-g', 'contract', '-u'))['keeps its contract']).toBe('passed');
    expect(saved()).toBe(1);
  },
);
