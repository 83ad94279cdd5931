import { execFile } from 'node:child_process';
import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import { LIMITS } from '../core/base/limits.ts';
import type { FetchSource, Located } from '../core/calls/source-maps/script.ts';
import { SourceMaps, type SourceAccess } from '../core/calls/source-maps/source-maps.ts';

/** Reads a script or a source map from disk, by its `file:` URL. */
export const fetchFile: FetchSource = async (url) => {
  const text = url.startsWith('file:') ? await readText(new URL(url)) : undefined;
  return text === undefined ? undefined : { text, header: () => undefined };
};

/** Leads from a target's scripts to the files of the project in the working directory. */
export function projectSourceMaps(
  host: SourceAccess['host'],
  fetch: FetchSource = fetchFile,
): SourceMaps {
  const files = new ProjectFiles();
  return new SourceMaps({ host, fetch, pathOf: (found) => files.pathOf(found) });
}

class ProjectFiles {
  readonly #paths = new Map<string, Promise<string | undefined>>();
  #tracked?: Promise<string[]>;

  /** A script without a map counts only if the project has the very same file: it may be a bundle. */
  async pathOf(found: Located): Promise<string | undefined> {
    const { file, isMapped } = found;
    if (!this.#paths.has(file)) this.#paths.set(file, this.#find(found));
    const path = await this.#paths.get(file);
    // A file that was not found may have been in the middle of an edit.
    if (path === undefined) this.#paths.delete(file);
    return path ?? (isMapped ? file : undefined);
  }

  async #find({ file, text, isMapped }: Located): Promise<string | undefined> {
    const path = withSlashes(isAbsolute(file) ? relative('.', file) : file);
    // A server's base path adds folders to the start of a path, and a monorepo's layout takes some away.
    const parts = path.split('/').filter((part) => part !== '..');
    const endings = parts.map((_, index) => parts.slice(index).join('/'));
    const here = await readText(path);
    if (here !== undefined && (isMapped || isSame(here, text))) return path;

    const tracked = await (this.#tracked ??= trackedFiles());
    const deeper = tracked.filter((each) => each.endsWith(`/${endings[0]}`));
    const namesakes = tracked.filter((each) => each.endsWith(`/${parts.at(-1)}`));
    for (const candidate of new Set([...deeper, ...endings, ...namesakes])) {
      if (isSame(await readText(candidate), text)) return candidate;
    }
    return isMapped && deeper.length === 1 ? deeper[0] : undefined;
  }
}

function withSlashes(path: string): string {
  return path.split(sep).join('/');
}

/** The files of the Git repository, relative to the working directory. None outside a repository. */
async function trackedFiles(): Promise<string[]> {
  const listing = promisify(execFile)('git', ['ls-files', '-z', ':/'], {
    maxBuffer: LIMITS.fileSize,
  });
  return listing.then(
    ({ stdout }) => stdout.split('\0'),
    () => [],
  );
}

async function readText(path: string | URL): Promise<string | undefined> {
  try {
    const info = await stat(path);
    return info.isFile() && info.size <= LIMITS.fileSize ? await readFile(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

function isSame(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && one.replaceAll('\r', '') === other?.replaceAll('\r', '');
}
