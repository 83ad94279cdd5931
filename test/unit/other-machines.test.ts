// These platforms cannot be run here, so each decision is tested with the platform passed in.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine, shellOf } from '../../src/core/base/shell.ts';
import { majorVersionOf, usualPlaces } from '../../src/node/browser/find-chrome.ts';
import { explainLaunch } from '../../src/node/browser/launch.ts';
import { ownProfile } from '../../src/node/browser/profile.ts';
import { tempFolder } from '../e2e/support/cli.ts';

test('a command is quoted for PowerShell on Windows, unless a POSIX shell runs there', () => {
  expect([
    shellOf('win32'),
    shellOf('Win32'),
    shellOf('win32', { MSYSTEM: 'MINGW64' }),
    shellOf('darwin'),
  ]).toEqual(['powershell', 'powershell', 'posix', 'posix']);
  expect(
    commandLine(
      ['toolscope', '--rehearse', '--', 'a.b', '{"q":"Zoë’s $(rm) it\'s"}'],
      'powershell',
    ),
  ).toBe(`toolscope --rehearse '--' 'a.b' '{"q":"Zoë’’s $(rm) it''s"}'`);
});

test('on Windows, the version is read from its folder, and Edge comes after Chrome', async () => {
  const folder = tempFolder({ '139.0.7258.66': '', 'chrome.exe': '' });
  expect(await majorVersionOf(join(folder, 'chrome.exe'), 'win32')).toBe(139);
  const places = usualPlaces({ PROGRAMFILES: 'C' }).filter((path) => path.endsWith('.exe'));
  expect([places[0], places.at(-1)]).toEqual([
    expect.stringMatching(/chrome\.exe$/),
    expect.stringMatching(/msedge\.exe$/),
  ]);
});

test("Windows's exit code 21 means that the profile is in use", () => {
  expect(
    explainLaunch('[pid=4] <process did exit: exitCode=21, signal=null>', {
      chrome: 'chrome.exe',
      profile: 'p',
    }),
  ).toContain('is in use');
});

test('a snap gets a profile that it can write to, and is not said to have one in use', () => {
  const chrome = '/snap/bin/chromium';
  expect(ownProfile(chrome)).toMatch(/snap.chromium.common/);
  const log =
    '[err] Failed to create /home/a/.x/SingletonLock: Permission denied (13)\n[err] Failed to create a ProcessSingleton';
  expect(explainLaunch(log, { chrome, profile: '.x' })).toMatch(
    /cannot write to the profile \.x\. A snap/,
  );
});
