import { existsSync, statSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { InputError } from '../../core/base/errors.ts';
import { originOf, withScheme } from '../../core/base/sites.ts';

/** The address that a page target names: a URL, with or without its scheme, or a file. */
export function pageUrl(spec: string): string {
  if (existsSync(spec)) {
    if (statSync(spec).isDirectory())
      throw new InputError(`${spec} is a folder. Name an HTML file in it.`);
    return pathToFileURL(spec).href;
  }
  const [first = ''] = spec.split(/[/\\]/);
  const isHost = /^localhost$|:\d+$|^[a-z]+:$|^[^.].*\./i.test(first) && !/\.html?$/i.test(first);
  if (!isHost) throw new InputError(`Cannot read ${spec}: there is no such file.`);
  const url = withScheme(spec);
  if (originOf(url)) return new URL(url).href;
  throw new InputError(`${spec} is not an http, https or file address.`);
}

/** With a login in its address, a page's relative `fetch` throws, and each of its links has that login. */
export function withoutLogin(url: string): string {
  return url.replace(/^(https?:\/\/)[^/?#]*@/i, '$1');
}

/** The header that stands for the login in an address. */
export function loginHeaderOf(url: string): [string, string] | undefined {
  const { username, password } = new URL(url);
  if (!username && !password) return undefined;
  return [
    'Authorization',
    `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`,
  ];
}
