import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import which from 'which';
import { InputError } from '../../core/base/errors.ts';

export const OLDEST_CHROME = 150;

const COMMANDS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'chrome',
];
const PREVIEWS = ['google-chrome-beta', 'google-chrome-unstable', 'google-chrome-canary'];

export function usualPlaces(env: NodeJS.ProcessEnv = process.env): string[] {
  const { LOCALAPPDATA, PROGRAMFILES, 'PROGRAMFILES(X86)': PROGRAMFILES_X86 } = env;
  const roots = [PROGRAMFILES, PROGRAMFILES_X86, LOCALAPPDATA].flatMap((root) => root ?? []);
  const mac = [
    'Google Chrome',
    'Chromium',
    'Google Chrome Beta',
    'Google Chrome Dev',
    'Google Chrome Canary',
  ];
  const windows = [
    'Google/Chrome',
    'Chromium',
    'Google/Chrome Beta',
    'Google/Chrome Dev',
    'Google/Chrome SxS',
  ];
  return [
    ...['/Applications', join(homedir(), 'Applications')].flatMap((root) =>
      mac.map((name) => join(root, `${name}.app/Contents/MacOS`, name)),
    ),
    ...roots.flatMap((root) => windows.map((name) => join(root, name, 'Application/chrome.exe'))),
    ...roots.map((root) => join(root, 'Microsoft/Edge/Application/msedge.exe')),
  ];
}

/** 0 for a program that does not tell a version. */
export async function majorVersionOf(
  path: string,
  platform: string = process.platform,
): Promise<number> {
  if (platform === 'win32') {
    // There `--version` opens a window, but an installed browser has a folder named after its version.
    const versions = readdirSync(dirname(path)).flatMap(
      (name) => /^(\d+)\.\d+\.\d+\.\d+/.exec(name)?.[1] ?? [],
    );
    // The launch checks the version again.
    return versions.length > 0 ? Math.max(...versions.map(Number)) : OLDEST_CHROME;
  }
  const output = await promisify(execFile)(path, ['--version'], { timeout: 20_000 }).catch(
    () => undefined,
  );
  return Number(/(\d+)\.\d+\.\d+/.exec(output?.stdout ?? '')?.[1] ?? 0);
}

export class NoChromeError extends InputError {}

/** The path of a Chrome that has WebMCP. */
export async function findChrome(): Promise<string> {
  const { CHROME_PATH } = process.env;
  if (CHROME_PATH) return checkChosen(CHROME_PATH);

  const onPath = [...COMMANDS, ...PREVIEWS].map(
    (name) => which.sync(name, { nothrow: true }) ?? '',
  );
  let passedOver = '';
  for (const path of [...onPath, ...usualPlaces(), chromium.executablePath()].filter(existsSync)) {
    const version = await majorVersionOf(path);
    if (version >= OLDEST_CHROME) return path;
    if (version > 0) passedOver ||= ` (${path} is version ${version})`;
  }
  throw new NoChromeError(
    `No Chrome ${OLDEST_CHROME} or later was found${passedOver}. Install it from ` +
      'https://www.google.com/chrome/, or set CHROME_PATH to a Chrome or Chromium program.',
  );
}

async function checkChosen(chosen: string): Promise<string> {
  const path = which.sync(chosen, { nothrow: true });
  const version = path ? await majorVersionOf(path) : 0;
  if (path && version >= OLDEST_CHROME) return path;
  const fault = !path
    ? 'is not an executable'
    : version
      ? `is version ${version}`
      : 'is not Chrome';
  throw new InputError(
    `CHROME_PATH names ${chosen}, which ${fault}. Set it to Chrome ${OLDEST_CHROME} or later, or unset it.`,
  );
}
