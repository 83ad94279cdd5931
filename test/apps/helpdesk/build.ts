import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const CLIENT = fileURLToPath(new URL('client', import.meta.url));
const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const CACHE = join(ROOT, 'node_modules/.cache/helpdesk');
const VITE = join(ROOT, 'node_modules/vite/bin/vite.js');
const WAIT_MS = 60_000;

/** The lockfile counts as a source, since the bundle holds the dependencies. */
function hashSources() {
  const hash = createHash('sha256').update(readFileSync(join(ROOT, 'package-lock.json')));
  for (const name of readdirSync(CLIENT).sort()) {
    hash.update(name).update(readFileSync(join(CLIENT, name)));
  }
  return hash.digest('hex').slice(0, 16);
}

async function buildInto(folder) {
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    // In this process, Vitest's NODE_ENV would select React's development build.
    await promisify(execFile)(process.execPath, [VITE, 'build', '--outDir', draft], {
      cwd: CLIENT,
      env: { ...process.env, NODE_ENV: 'production' },
    });
    // A rename is atomic, so no other test file sees half a build.
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Gives the folder of the client's production build, which it makes if the sources changed. */
export async function buildClient() {
  const folder = join(CACHE, hashSources());
  const deadline = Date.now() + WAIT_MS;
  while (!existsSync(folder)) {
    try {
      await buildInto(folder);
    } catch (error) {
      // The rename fails if another test file finished the same build first.
      if (existsSync(folder)) break;
      // Vite runs one build of a project at a time, so this one waits for the other's result.
      if (!/another Vite build/.test(error.message) || Date.now() > deadline) throw error;
      await setTimeout(500);
    }
  }
  return folder;
}
