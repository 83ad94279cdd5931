import { existsSync } from 'node:fs';
import { ownValue } from '../../../core/base/json/value.ts';
import { readJsonFile } from '../../../node/read-file.ts';

const LOCKFILES = {
  pnpm: 'pnpm-lock.yaml',
  yarn: 'yarn.lock',
  bun: 'bun.lock',
  npm: 'package-lock.json',
};

/** In the order in which a project is likely to mean its dev server by them. */
const SCRIPTS = ['dev', 'start', 'serve'];

export interface Package {
  manager: keyof typeof LOCKFILES;
  hasLockfile: boolean;
  /** The command that starts its dev server. */
  devCommand?: string;
}

/** What the `package.json` of the current folder says of how the project is run. */
export async function readPackage(): Promise<Package> {
  const value = existsSync('package.json') ? (await readJsonFile('package.json')).value : {};
  const managers = Object.keys(LOCKFILES) as Package['manager'][];
  const named = ownValue(value, 'packageManager');
  const manager =
    managers.find((name) => typeof named === 'string' && named.startsWith(`${name}@`)) ??
    managers.find((name) => existsSync(LOCKFILES[name])) ??
    'npm';
  const script = SCRIPTS.find((name) => ownValue(ownValue(value, 'scripts') ?? null, name));
  return {
    manager,
    hasLockfile: existsSync(LOCKFILES[manager]),
    devCommand: script && `${manager} run ${script}`,
  };
}
