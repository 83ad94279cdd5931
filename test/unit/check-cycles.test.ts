import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

function check(files: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), 'toolscope-cycles-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const script = resolve('scripts/check-cycles.mjs');
  return spawnSync(process.execPath, [script], { cwd, encoding: 'utf8' });
}

test('imports that point one way pass, also where two paths meet', () => {
  const result = check({
    'src/main.ts': "import './a/one.ts'; import './b/two.ts';",
    'src/a/one.ts': "import '../b/two.ts'; import '../shared.ts';",
    'src/b/two.ts': "import '../shared.ts';",
  });
  expect(result).toMatchObject({ status: 0, stderr: '' });
});

test('folders that import each other fail, though their files form no cycle', () => {
  const { status, stderr } = check({
    'src/a/one.ts': "import '../b/deep/two.ts';",
    'src/b/three.ts': "import '../a/four.ts';",
  });
  expect(status).toBe(1);
  expect(stderr).toContain('src/a -> src/b -> src/a');
  expect(stderr).toContain('src/b/three.ts imports src/a/four.ts');
});

test('type-only and dynamic imports count', () => {
  const { status, stderr } = check({
    'src/command.ts': "await import('./run.ts');",
    'src/run.ts': "import type { Flags } from './command.ts';",
  });
  expect(status).toBe(1);
  expect(stderr).toContain('src/command.ts -> src/run.ts -> src/command.ts');
});
