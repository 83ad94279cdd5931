import { accessSync, constants, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { InputError } from '../../../core/base/errors.ts';
import { originOf } from '../../../core/base/sites.ts';
import { SNAPSHOT_MS } from '../../../node/browser/session-cookies.ts';
import { readSiteStorage } from '../../../node/browser/site-storage.ts';
import type { StorageState } from '../../../node/stored-login.ts';
import { writeLogin } from '../../../node/write-file.ts';
import { warn } from '../../output.ts';

/** Refuses a place where the file could not be written, before the user has logged in for nothing. */
export function checkWritable(path: string): void {
  try {
    accessSync(dirname(path), constants.W_OK);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error();
  } catch {
    throw new InputError(`Cannot write ${path}: name a file in a folder that exists.`);
  }
}

/**
 * Keeps a storage state up to date until Chrome closes, after which nothing can be read. It has the
 * cookies of the hosts that were used meanwhile, not the whole profile's, and the storage of
 * the site itself. Gives the function that saves it once more.
 */
export function keepStorageSaved(
  context: BrowserContext,
  origin: string,
  path: string,
): () => Promise<void> {
  const hosts = new Set<string>();
  context.on('request', (request) => hosts.add(URL.parse(request.url())?.hostname ?? ''));
  const isUsed = (domain: string): boolean =>
    [...hosts].some(
      (host) => host === domain || (domain.startsWith('.') && `.${host}`.endsWith(domain)),
    );
  let origins: StorageState['origins'] = [];
  let saved = '';
  const reported = new Set<string>();

  async function save(): Promise<void> {
    const site = context.pages().findLast((page) => originOf(page.url()) === origin);
    // A page that shows a dialog does not answer, and must not hold up the cookies.
    const reading =
      site &&
      readSiteStorage(site).then(({ stored, leftOut }) => {
        origins = [stored];
        for (const store of leftOut.filter((each) => !reported.has(each))) {
          reported.add(store);
          warn(
            `The IndexedDB store ${store} is too large for the file, or has what no file can hold, such as a key. If the login is there, use --profile or --setup.`,
          );
        }
      });
    await Promise.race([
      reading?.catch(() => {}),
      new Promise((done) => setTimeout(done, SNAPSHOT_MS)),
    ]);
    const cookies = (await context.cookies()).filter(({ domain }) => isUsed(domain));
    const text = `${JSON.stringify({ cookies, origins }, undefined, 2)}\n`;
    if (text !== saved) writeLogin(path, text);
    saved = text;
  }
  let warning = '';
  const trySave = (): Promise<void> =>
    save().catch((error: unknown) => {
      // Any other error means that Chrome is closing.
      if (error instanceof InputError && error.message !== warning) warn((warning = error.message));
    });
  const timer = setInterval(trySave, SNAPSHOT_MS);
  context.once('close', () => clearInterval(timer));
  return trySave;
}
