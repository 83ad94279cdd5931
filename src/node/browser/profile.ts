import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../../core/base/errors.ts';

/** Ubuntu's `chromium-browser` is a script that starts the snap. */
export function isSnap(chrome: string, hasSnap = existsSync('/snap/bin/chromium')): boolean {
  return chrome.startsWith('/snap/') || (hasSnap && chrome === '/usr/bin/chromium-browser');
}

/** Where `toolscope open` keeps its own. A snap cannot write to a hidden folder. */
export function ownProfile(chrome: string): string {
  if (isSnap(chrome)) return join(homedir(), 'snap/chromium/common/toolscope');
  return join(homedir(), '.toolscope', 'profile');
}

const EVERYDAY =
  /\/(?:\.config\/(?:google-chrome[^/]*|chromium)|Application Support\/(?:Google\/Chrome[^/]*|Chromium)|(?:Chrome[^/]*|Chromium)\/User Data)\//i;

/** The folder that the user named for a profile, made if need be. */
export function profileFolder(named: string): string {
  const folder = existsSync(named) ? realpathSync(named) : resolve(named);
  if (EVERYDAY.test(`${folder.replaceAll(sep, '/')}/`)) {
    throw new InputError(
      `${named} is your everyday browser profile, which Toolscope never uses. Name a new folder, ` +
        'and log in there once with `toolscope open --profile`.',
    );
  }
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new InputError(`Cannot keep a profile in ${named}: ${messageOf(error)}`);
  }
  return folder;
}

/** A folder for one launch. It is removed when the process ends, at the latest. */
export function temporaryProfile(): { folder: string; remove: () => void; removeLast: () => void } {
  const folder = mkdtempSync(join(tmpdir(), 'toolscope-'));
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  };
  // Playwright kills a browser as the process ends. Until then, it would write to its profile again.
  const removeLast = (): void => void process.off('exit', remove).on('exit', remove);
  removeLast();
  return { folder, remove, removeLast };
}
