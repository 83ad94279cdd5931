// Fetches the other Chromiums that the conformance suite runs on, and keeps them outside the tree.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';

const CACHE = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  'toolscope',
  'browsers',
);

/** This machine has no way to get that browser, which is a reason to skip and not a failure. */
export class Unavailable extends Error {}

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

function fromDebian(folder) {
  if (!existsSync('/etc/debian_version')) throw new Unavailable('it comes as a Debian package');
  const find = () => /\| *(150\.\S+)/.exec(run(folder, 'apt-cache', 'madison', 'chromium'))?.[1];
  if (!find() && process.getuid() === 0) run(folder, 'apt-get', 'update', '-qq');
  const version = find();
  if (!version) throw new Unavailable("this system's package lists do not have it");
  run(folder, 'apt-get', 'download', `chromium=${version}`, `chromium-common=${version}`);
  for (const name of readdirSync(folder)) {
    run(folder, 'dpkg', '-x', name, '.');
    rmSync(join(folder, name));
  }
}

// A third party's headless build, for tests only: Debian has nothing this new.
function fromNpm(folder) {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Unavailable('its build is for Linux on x64');
  }
  const [{ filename }] = JSON.parse(
    run(folder, 'npm', 'pack', '--json', '@sparticuz/chromium@158.0.1'),
  );
  run(folder, 'tar', 'xzf', filename, 'package/bin/chromium.br');
  const packed = readFileSync(join(folder, 'package/bin/chromium.br'));
  writeFileSync(join(folder, 'chromium'), brotliDecompressSync(packed), { mode: 0o755 });
  for (const name of [filename, 'package']) rmSync(join(folder, name), { recursive: true });
}

const SOURCES = {
  150: { fetch: fromDebian, program: 'usr/lib/chromium/chromium' },
  158: { fetch: fromNpm, program: 'chromium' },
};

/** The path of that version's program. `CHROME_150_PATH` and the like name one of your own. */
export function browserPath(version) {
  const own = process.env[`CHROME_${version}_PATH`];
  if (own) return own;
  const { fetch, program } = SOURCES[version];
  const folder = join(CACHE, String(version));
  if (!existsSync(folder)) {
    console.log(`Fetching Chromium ${version} into ${folder}`);
    mkdirSync(CACHE, { recursive: true });
    // A download that is cut short must not be taken for a browser next time.
    const scratch = mkdtempSync(`${folder}-`);
    try {
      fetch(scratch);
      renameSync(scratch, folder);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  return join(folder, program);
}
