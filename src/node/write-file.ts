import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../core/base/errors.ts';
import type { Masked } from '../core/secrets/masked.ts';
import { describeFileError } from './file-error.ts';

// `atomically` and `write-file-atomic` ignore a short write, and so put half a file in place when
// the disk fills up. All is synchronous here, so that no signal handler exits between two steps.

/** Where `/dev/stdout` and its like lead. What is behind it is open, and must not be replaced. */
const DESCRIPTOR = /^\/(?:dev|proc\/\d+)\/fd\/\d+$/;

/** Writes a file, and any folder that it needs. If that fails, the file is as it was. */
export function writeWhole(path: string, text: Masked): void {
  write(path, text, false);
}

/** As `writeWhole`, for a file whose very purpose is to hold a login. Only its owner may read it. */
export function writeLogin(path: string, text: string): void {
  write(path, text, true);
}

function write(path: string, text: string, isPrivate: boolean): void {
  let draft: string | undefined;
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    const target = locate(path);
    if (old && (!old.isFile() || DESCRIPTOR.test(target))) return fs.appendFileSync(path, text);
    // A rename would replace a read-only file too.
    if (old) fs.accessSync(target, fs.constants.W_OK);
    // A rename is one step only within a file system, so the draft is beside its target.
    draft = join(dirname(target), `.toolscope-${randomBytes(6).toString('hex')}.tmp`);
    writeDraft(draft, text, isPrivate ? { mode: 0o600 } : old);
    fs.renameSync(draft, target);
  } catch (error) {
    if (draft && fs.existsSync(draft)) fs.rmSync(draft);
    throw new InputError(`Cannot write ${path}: ${describeFileError(error)}.`);
  }
}

/** Writes all of these new files, or none. It overwrites nothing. */
export function createAll(files: readonly { path: string; text: Masked }[]): void {
  const created: string[] = [];
  try {
    for (const { path, text } of files) {
      if (fs.existsSync(path)) throw new InputError(`Cannot write ${path}: it exists.`);
      writeWhole(path, text);
      created.push(locate(path));
    }
  } catch (error) {
    for (const path of created) fs.rmSync(path, { force: true });
    throw error;
  }
}

/** Follows symbolic links, even to a file that is yet to be made, and makes its folder. */
function locate(path: string): string {
  fs.mkdirSync(dirname(path), { recursive: true });
  const folder = fs.realpathSync(dirname(path));
  const real = join(folder, basename(path));
  const isLink = fs.lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink && !DESCRIPTOR.test(real) ? locate(resolve(folder, fs.readlinkSync(real))) : real;
}

function writeDraft(
  path: string,
  text: string,
  like?: { mode: number; uid?: number; gid?: number },
): void {
  const file = fs.openSync(path, 'wx', like?.mode);
  try {
    fs.writeFileSync(file, text);
    if (like) {
      // Only root may give a file away, and some file systems have no owners or modes.
      ifAllowed(() => fs.fchownSync(file, like.uid ?? -1, like.gid ?? -1));
      ifAllowed(() => fs.fchmodSync(file, like.mode));
    }
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

function ifAllowed(change: () => void): void {
  try {
    change();
  } catch {}
}
