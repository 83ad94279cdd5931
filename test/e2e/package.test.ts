import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { expect } from 'vitest';
import { runCli, tempFolder } from './support/cli.ts';
import { startOpen } from './support/open.ts';
import { toolRow } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const run = promisify(execFile);

test('the packed package works in an empty folder', { timeout: 300_000 }, async ({ skip }) => {
  skip(process.platform !== 'linux', 'it stands in for a display on Linux');
  const cwd = tempFolder({ 'package.json': '{}', 'page.html': toolsHtml(`name: 'packed'`) });
  // Without the scripts, which would rebuild dist under the other tests.
  const packed = await run('npm', [
    'pack',
    '--ignore-scripts',
    '--json',
    '--pack-destination',
    cwd,
  ]);
  const [{ filename }] = JSON.parse(packed.stdout);
  await run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', `./${filename}`], {
    cwd,
  });

  const npx = { cwd, command: ['npx', '--no', 'toolscope'] };
  const tools = await runCli(['tools', 'page.html', '--json'], npx);
  expect(JSON.parse(tools.stdout).tools).toMatchObject([{ name: 'packed' }]);
  expect(await runCli(['lint', 'page.html'], npx)).toMatchObject({ status: 0 });
  expect(await runCli(['lint', 'page.html', '--preset', 'strict'], npx)).toMatchObject({
    status: 1,
  });

  const opened = await startOpen([], {
    cwd,
    home: cwd,
    command: [join(cwd, 'node_modules/.bin/toolscope')],
  });
  await toolRow(opened.panel, 'addTodoItem').waitFor();
  await opened.stop();
});

test("the store's archive has the manifest at its root, and every file that it names", async () => {
  const archive = join(tempFolder(), 'extension.zip');
  await run(process.execPath, ['scripts/zip.mjs', archive]);
  const files = unzipSync(readFileSync(archive));
  const { side_panel, background, icons } = JSON.parse(
    Buffer.from(files['manifest.json']).toString(),
  );
  const named = [side_panel.default_path, background.service_worker, ...Object.values(icons)];
  expect(Object.keys(files)).toEqual(expect.arrayContaining(named));
});
