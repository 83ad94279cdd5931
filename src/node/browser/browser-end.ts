import { setMaxListeners } from 'node:events';
import type { Browser } from 'playwright-core';
import { Failure } from '../failure.ts';

const ends = new WeakMap<Browser, AbortSignal>();

/** Aborts once the browser has quit or crashed, or the connection to it is lost. */
export function endOf(browser: Browser | null): AbortSignal | undefined {
  if (!browser) return undefined;
  if (!ends.has(browser)) {
    const ended = new AbortController();
    const end = (): void => ended.abort(new Failure('The browser was closed.'));
    // Every tab that is opening listens.
    setMaxListeners(0, ended.signal);
    if (browser.isConnected()) browser.once('disconnected', end);
    else end();
    ends.set(browser, ended.signal);
  }
  return ends.get(browser);
}
