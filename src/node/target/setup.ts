import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { InputError, messageOf } from '../../core/base/errors.ts';
import { Failure } from '../failure.ts';
import type { OpenOptions } from '../types.ts';

export type Setup = (page: Page) => Promise<void>;

/** Loads the `--setup` module, before a browser is started for nothing. */
export async function loadSetup(setup: OpenOptions['setup']): Promise<Setup | undefined> {
  if (setup === undefined) return undefined;
  const name = typeof setup === 'string' ? setup : 'The setup function';
  const run = typeof setup === 'string' ? await importSetup(setup) : setup;
  return async (page) => {
    try {
      await run({ page });
    } catch (error) {
      // Playwright's call log repeats what was typed, passwords too.
      throw new Failure(`${name} failed: ${messageOf(error).split('\nCall log:')[0]}`, {
        cause: error,
      });
    }
  };
}

async function importSetup(path: string): Promise<(given: { page: Page }) => unknown> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`Cannot read ${path}: there is no such file.`);
  }
  const loaded = (await import(/* @vite-ignore */ pathToFileURL(path).href).catch(
    (error: unknown) => {
      throw new InputError(`Cannot load ${path}: ${messageOf(error)}`);
    },
  )) as { default?: unknown };
  if (typeof loaded.default === 'function') return loaded.default as () => unknown;
  throw new InputError(
    `${path} must have a default export, such as: export default async ({ page }) => {…}`,
  );
}
