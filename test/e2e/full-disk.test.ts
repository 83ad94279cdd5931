import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import which from 'which';
import { CLI, startCli, tempFolder } from './support/cli.ts';
import { SERVERS } from './support/servers.ts';
import { toolsHtml } from './support/site.ts';

const CONFIG = 'toolscope.config.json';
const CONTRACT = 'toolscope.contract.json';
const PAGE = toolsHtml(`name: 'find', description: '${'Finds a product. '.repeat(80)}'`);

const test = base.extend(SERVERS);

test.beforeEach(({ skip }) =>
  skip(!which.sync('prlimit', { nothrow: true }), 'it needs prlimit to make a write fail halfway'),
);

/** The limit begins when the page is asked for, so that Chrome does not inherit it. */
function runWithSmallFiles(site, args, cwd) {
  const { child, done } = startCli(args, { cwd });
  site.route('/', (_, response) => {
    execFileSync('prlimit', ['--fsize=1024', `--pid=${child.pid}`]);
    response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  });
  return done;
}

const REFUSED = {
  status: 2,
  stderr: expect.stringMatching(/Cannot write \S*toolscope\.contract\.json: file too large\./),
};

test('lint --update keeps the old contract if the new one does not fit', async ({ site }) => {
  const old = JSON.stringify({ version: 1, tools: [] });
  const config = JSON.stringify({ url: site.origin, contract: CONTRACT });
  const cwd = tempFolder({ [CONFIG]: config, [CONTRACT]: old });
  expect(await runWithSmallFiles(site, ['lint', '--update'], cwd)).toMatchObject(REFUSED);
  expect(readFileSync(join(cwd, CONTRACT), 'utf8')).toBe(old);
  expect(readdirSync(cwd).sort()).toEqual([CONFIG, CONTRACT]);
});

test('init leaves neither file if only the config fits', async ({ site }) => {
  const cwd = tempFolder();
  expect(await runWithSmallFiles(site, ['init', site.origin], cwd)).toMatchObject(REFUSED);
  expect(readdirSync(cwd)).toEqual([]);
});

test('a full disk under stdout is said in words', async () => {
  const cwd = tempFolder({ 'tools.json': '[{"name": "find"}]' });
  const command = ['sh', '-c', '"$@" > /dev/full', 'sh', process.execPath, CLI];
  const { status, stderr } = await startCli(['tools', 'tools.json'], { cwd, command }).done;
  expect(stderr).toMatch(/^error: .*(?:full|no space).*\n$/i);
  expect(status).not.toBe(0);
});
