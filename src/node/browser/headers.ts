import type { CDPSession } from 'playwright-core';
import { InputError } from '../../core/base/errors.ts';
import { valuesOfHeader } from '../../core/secrets/login.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { originOf } from '../../core/base/sites.ts';
import type { AttachOptions } from '../types.ts';

export type Headers = [name: string, value: string][];

const NAME = /^[!#$%&'*+.^_`|~\w-]+$/;
/** The browser sets these itself, and would drop or refuse ours. */
const BROWSERS_OWN =
  /^(?:host|content-length|connection|transfer-encoding|upgrade|te|trailer|keep-alive|proxy-.*)$/i;

/** Reads the `--header` flags. No message repeats a value, since that may be a credential. */
export function readHeaders(given: AttachOptions['header'] = [], masker: Masker): Headers {
  const isLines = typeof given === 'string' || Array.isArray(given);
  const headers = isLines ? [given].flat().map(splitLine) : Object.entries(given);
  return headers.map(([name, raw]) => {
    const value = raw.trim();
    if (!NAME.test(name)) throw new InputError('A header must be written as "Name: value".');
    if (BROWSERS_OWN.test(name))
      throw new InputError(`The header ${name} can only be set by the browser.`);
    if (/[^\t\x20-\x7e]/.test(value)) {
      throw new InputError(`The value of the header ${name} must be one line of ASCII text.`);
    }
    masker.learnLogin(valuesOfHeader(name, value));
    return [name, value];
  });
}

const isAuthorization = (name: string): boolean => name.toLowerCase() === 'authorization';

function splitLine(line: string): [string, string] {
  const colon = line.indexOf(':');
  return colon < 0 ? ['', ''] : [line.slice(0, colon).trim(), line.slice(colon + 1)];
}

/**
 * Adds headers to each request for a trusted origin. Playwright's own routing would carry them
 * along a redirect to any other, whereas the DevTools protocol pauses at every hop.
 */
export async function sendHeaders(
  session: CDPSession,
  headers: Headers,
  trusts: (origin: string | undefined) => boolean,
): Promise<void> {
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    // A browser's Basic login gives way to the page's own header too, which is for the app behind it.
    const hasOwn = Object.keys(request.headers).some(isAuthorization);
    const added = headers.filter(
      ([name, value]) => !(hasOwn && isAuthorization(name) && /^basic /i.test(value)),
    );
    const names = new Set(added.map(([name]) => name.toLowerCase()));
    const kept = Object.entries(request.headers).filter(([name]) => !names.has(name.toLowerCase()));
    const all = [...kept, ...added].map(([name, value]) => ({ name, value }));
    const change = trusts(originOf(request.url)) ? { headers: all } : {};
    // It fails only if the request has been cancelled meanwhile.
    session.send('Fetch.continueRequest', { requestId, ...change }).catch(() => {});
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: 'http*' }] });
}
