import { existsSync, statSync } from 'node:fs';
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
