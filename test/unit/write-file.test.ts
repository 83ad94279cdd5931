import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test as base, expect } from 'vitest';
import { createAll, writeLogin, writeWhole } from '../../src/node/write-file.ts';

const test = base.extend({
  at: async ({ skip }, provide) => {
    skip(process.platform === 'win32', 'Windows has no modes, and no such special files');
    const folder = fs.mkdtempSync(join(tmpdir(), 'ts-test-'));
    await provide((name = '') => join(folder, name));
    fs.rmSync(folder, { recursive: true });
  },
});
const read = (path) => fs.readFileSync(path, 'utf8');
const modeOf = (path) => fs.statSync(path).mode & 0o777;

test('a new file gets its folder and the usual mode, and nothing is left beside it', ({ at }) => {
  fs.writeFileSync(at('usual'), '');
  writeWhole(at('a/b/new'), 'text');
  expect(fs.readdirSync(at('a/b'))).toEqual(['new']);
  expect([read(at('a/b/new')), modeOf(at('a/b/new'))]).toEqual(['text', modeOf(at('usual'))]);
});

test('a file keeps its mode, unless it is to be private', ({ at }) => {
  fs.writeFileSync(at('file'), 'old');
  fs.chmodSync(at('file'), 0o666);
  writeWhole(at('file'), 'new');
  expect([read(at('file')), modeOf(at('file'))]).toEqual(['new', 0o666]);
  writeLogin(at('file'), 'secret');
  expect(modeOf(at('file'))).toBe(0o600);
});

test('a symbolic link stays one, whether or not its file exists yet', ({ at }) => {
  fs.symlinkSync('real', at('link'));
  for (const text of ['first', 'second']) {
    writeWhole(at('link'), text);
    expect([fs.readlinkSync(at('link')), read(at('real'))]).toEqual(['real', text]);
  }
});

test('a pipe is written to, not replaced', async ({ at }) => {
  execFileSync('mkfifo', [at('pipe')]);
  const reading = promisify(execFile)('cat', [at('pipe')]);
  writeWhole(at('pipe'), 'text');
  expect((await reading).stdout).toBe('text');
  expect(fs.statSync(at('pipe')).isFIFO()).toBe(true);
});

test('an open file, as /dev/stdout is after ">>", keeps what it has', ({ at }) => {
  const log = fs.openSync(at('log'), 'a');
  fs.writeSync(log, 'before ');
  fs.symlinkSync(`/dev/fd/${log}`, at('stdout'));
  writeWhole(at('stdout'), 'text');
  fs.writeSync(log, ' after');
  fs.closeSync(log);
  expect(read(at('log'))).toBe('before text after');
});

test('an error names the file and the cause', ({ at }) => {
  fs.symlinkSync('loop', at('loop'));
  expect(() => writeWhole(at(), '')).toThrow(`Cannot write ${at()}: it is a folder.`);
  expect(() => writeWhole(at('loop'), '')).toThrow(/loop: too many symbolic links/);
});

test('new files are all created or none is, and none is overwritten', ({ at }) => {
  fs.writeFileSync(at('taken'), 'old');
  const files = ['free', 'taken'].map((name) => ({ path: at(name), text: 'new' }));
  expect(() => createAll(files)).toThrow('taken: it exists.');
  expect([fs.readdirSync(at()), read(at('taken'))]).toEqual([['taken'], 'old']);
});
