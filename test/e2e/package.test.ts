import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { tempFolder } from './support/cli.ts';

const run = promisify(execFile);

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
