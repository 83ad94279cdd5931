import type { Page } from 'playwright-core';
import { InputError } from '../core/base/errors.ts';
import { READ_LINE } from '../core/calls/guard/read-requests.ts';
import { LIMITS } from '../core/base/limits.ts';
import { Masker } from '../core/secrets/masker.ts';
import type { SessionOptions, TargetOptions } from './options.ts';
import { Session } from './session.ts';
import type { Target, TargetKind } from './target/target.ts';

interface Opener {
  open(spec: string, options: TargetOptions): Promise<Target>;
}

// Each loads on demand, so that reading a file never pays for a browser library.
const OPENERS: Record<TargetKind, () => Promise<Opener>> = {
  page: () => import('./target/open-page.ts'),
  module: () => import('./target/module-target.ts'),
  file: () => import('./target/file-target.ts'),
};

export function kindOf(spec: string): TargetKind {
  if (/^[a-z][a-z\d+.-]*:\/\//i.test(spec)) return 'page';
  if (spec === '-' || /\.jsonc?$/i.test(spec)) return 'file';
  return /\.[cm]?[jt]s$/i.test(spec) ? 'module' : 'page';
}

/** Opens a target, and resolves once its tools are there. */
export async function openSession(spec: string, given: SessionOptions = {}): Promise<Session> {
  if (typeof spec !== 'string' || spec === '') {
    throw new InputError('Name a target: a URL, an HTML file, a module or a JSON file of tools.');
  }
  const options = withDefaults(given);
  options.masker.learnAddress(spec);
  const target = await (await OPENERS[kindOf(spec)]()).open(spec, options);
  return new Session(spec, target, options);
}

export async function attachSession(page: Page, given: SessionOptions = {}): Promise<Session> {
  if (typeof page?.addInitScript !== 'function' || typeof page.mainFrame !== 'function') {
    throw new InputError('attach() takes a Playwright page. To open an address, use open().');
  }
  const options = withDefaults(given);
  const { attachTo } = await import('./target/attached-page.ts');
  return new Session(undefined, await attachTo(page, options), options);
}

function withDefaults(options: SessionOptions): TargetOptions {
  options.signal?.throwIfAborted();
  const { masker = new Masker().scope(), loadTimeout = LIMITS.loadMs, trust, waitFor } = options;
  // A lone string is an easy slip where the flag of that name takes one.
  const listed = { trust: trust && [trust].flat(), waitFor: waitFor && [waitFor].flat() };
  const readRequests = options.readRequests && [options.readRequests].flat();
  for (const line of readRequests ?? []) {
    if (READ_LINE.test(line)) continue;
    throw new InputError(
      `"readRequests" takes lines such as "POST /api/lookup", not ${JSON.stringify(line)}.`,
    );
  }
  return { ...options, ...listed, readRequests, masker, loadTimeout, caught: new Set() };
}
