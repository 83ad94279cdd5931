import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';

/** Where `toolscope open` keeps its own. */
export function ownProfile(): string {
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

const temporary = new Set<string>();

/** A folder that is removed when the process ends, at the latest. */
export function temporaryProfile(): string {
  const folder = mkdtempSync(join(tmpdir(), 'toolscope-'));
  temporary.add(folder);
  removeProfilesLast();
  return folder;
}

/** Leaves a profile that the user named alone. */
export function removeProfile(folder: string): void {
  if (temporary.has(folder)) rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

const removeAll = (): void => temporary.forEach(removeProfile);

/** Playwright kills a browser as the process ends. Until then, it would write to its profile again. */
export function removeProfilesLast(): void {
  process.off('exit', removeAll).on('exit', removeAll);
}
