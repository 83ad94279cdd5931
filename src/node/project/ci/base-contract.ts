import { execFile } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../../../core/base/errors.ts';
import { parseJsonFile } from '../../../core/base/json/file.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { readToolsFile } from '../../../core/tools/tools-file.ts';
import type { Earlier } from '../lint/overview.ts';

/** The contract as it was where this branch left `ref`, so that `lint --update` hides no change. */
export async function baseContract(path: string | undefined, ref: string): Promise<Earlier> {
  if (!path) throw new InputError('--base compares contracts, and the config has no "contract".');
  const git = (...args: string[]): Promise<Buffer | undefined> =>
    promisify(execFile)('git', args, {
      cwd: dirname(path),
      encoding: 'buffer',
      maxBuffer: LIMITS.fileSize,
    }).then(
      ({ stdout }) => stdout,
      () => undefined,
    );
  const line = async (...args: string[]): Promise<string | undefined> =>
    (await git(...args))?.toString().trim();
  const tip = await line('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`);
  if (!tip) {
    throw new InputError(
      `--base: git knows no commit "${ref}" here. In GitHub Actions, check out with "fetch-depth: 0", and name the branch as origin/<name>.`,
    );
  }
  // A shallow clone may lack the commit where the two part.
  const commit = (await line('merge-base', tip, 'HEAD')) ?? tip;
  const file = `./${basename(path)}`;
  if ((await line('ls-tree', commit, '--', file)) === '') return { file: { tools: [] }, name: ref };
  const name = `${path} at ${ref}`;
  const bytes = await git('cat-file', 'blob', `${commit}:${file}`);
  if (!bytes) throw new InputError(`git cannot read ${name}.`);
  return { file: readToolsFile(parseJsonFile(bytes, name).value, name), name: ref };
}
