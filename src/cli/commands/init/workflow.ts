import { execFileSync } from 'node:child_process';
import { join, posix } from 'node:path';
import { commandLine } from '../../../core/base/shell.ts';
import { CONFIG_FILE, REPORT_FOLDER } from '../../../core/runs/config/file-names.ts';
import { asWritten, type Masked } from '../../../core/secrets/masked.ts';
import type { Package } from './package-manager.ts';

const INSTALL = {
  npm: ['npm ci'],
  pnpm: ['npm install --global pnpm', 'pnpm install --frozen-lockfile'],
  yarn: ['corepack enable', 'yarn install'],
  bun: ['npm install --global bun', 'bun install --frozen-lockfile'],
};

/** A GitHub Actions workflow that runs `toolscope ci`. `secrets` are the variables that the config needs. */
export function newWorkflow(
  { manager, hasLockfile }: Package,
  configPath: string,
  secrets: readonly string[],
): { path: string; text: Masked } {
  const [root = '', folder = ''] = placeInRepository();
  const installs = hasLockfile ? INSTALL[manager] : ['npm install'];
  const config = configPath === CONFIG_FILE ? [] : ['--config', configPath];
  const command = commandLine(
    [manager === 'yarn' ? 'yarn' : 'npx', 'toolscope', 'ci', ...config],
    'posix',
  );
  const lines = [
    'name: Tools',
    'on: pull_request',
    'permissions:',
    '  contents: read',
    'jobs:',
    '  toolscope:',
    '    runs-on: ubuntu-latest',
    ...(folder
      ? ['    defaults:', '      run:', `        working-directory: ${JSON.stringify(folder)}`]
      : []),
    '    steps:',
    '      - uses: actions/checkout@v7',
    '        with:',
    '          fetch-depth: 0',
    '      - uses: actions/setup-node@v7',
    '        with:',
    '          node-version: 24',
    ...installs.map((install) => `      - run: ${install}`),
    `      - run: ${command} --base "origin/$GITHUB_BASE_REF"`,
    ...(secrets.length > 0 ? ['        env:'] : []),
    ...secrets.map((name) => `          ${name}: \${{ secrets.${name} }}`),
    '      - if: ${{ !cancelled() }}',
    '        uses: actions/upload-artifact@v7',
    '        with:',
    `          name: ${REPORT_FOLDER}`,
    `          path: ${JSON.stringify(posix.join(folder, REPORT_FOLDER))}`,
  ];
  return {
    path: join(root, '.github/workflows/toolscope.yml'),
    text: asWritten(`${lines.join('\n')}\n`),
  };
}

/** The way up to the repository's root, and the way from there to this folder. */
function placeInRepository(): string[] {
  try {
    const flags = ['rev-parse', '--show-cdup', '--show-prefix'];
    return execFileSync('git', flags, { encoding: 'utf8', stdio: 'pipe' }).split('\n');
  } catch {
    return [];
  }
}
