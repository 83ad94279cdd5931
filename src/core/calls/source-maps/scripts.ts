import { LIMITS } from '../../base/limits.ts';
import type { ToolHost } from '../../tools/host.ts';
import { isLibrary, readPlace, type ScriptPlace } from '../../tools/source-place.ts';
import type { FetchSource, Located, Script } from './script.ts';

/** Other addresses are fetched only if the page has loaded them as scripts. */
const SCRIPT_URL =
  /^(?:https?|file):[^?#]*(?:\.(?:[cm]?[jt]sx?|vue|svelte|astro)(?:$|[?#])|\?html-proxy)/;
const SERVED = /^(?:https?|file):/;

export interface ScriptAccess {
  host: Pick<ToolHost, 'frames' | 'scripts' | 'html'>;
  fetch: FetchSource;
}

/** The scripts of one tab: files, inline scripts, and code that was given to `eval`. */
export class Scripts {
  readonly #access: ScriptAccess;
  readonly #scripts = new Map<string, Promise<Script | undefined>>();
  readonly #pages = new Map<string, Promise<string | undefined>>();
  #documentId?: string;
  #listing?: Promise<string[]>;

  constructor(access: ScriptAccess) {
    this.#access = access;
  }

  /** Takes a place as `url:line:column`. */
  async locate(text: string): Promise<Located | undefined> {
    const place = readPlace(text);
    try {
      return place && (await this.#around(place))?.locate(place);
    } catch {
      // A map's mappings are read only when they are first used.
      return undefined;
    }
  }

  /** The app's own scripts that these places are in. */
  async at(places: readonly string[]): Promise<Script[]> {
    const own = places.flatMap((place) => (!isLibrary(place) && readPlace(place)) || []);
    return distinct(await Promise.all(own.map((place) => this.#around(place))));
  }

  /** All of the app's own scripts that the page has loaded. */
  async loaded(): Promise<Script[]> {
    const files = distinct(
      await Promise.all((await this.#addresses()).map((url) => this.#file(url))),
    );
    return files.flatMap((file) => [file, ...file.ownEvaluated()]);
  }

  async #around(place: ScriptPlace): Promise<Script | undefined> {
    const { url } = place;
    if (!SERVED.test(url)) return this.#evaluated(url);
    if (SCRIPT_URL.test(url)) return this.#file(url);
    // An inline script has its page's address, and asking for a page again may have effects.
    const html = await this.#html(url);
    if (html === undefined)
      return (await this.#addresses()).includes(url) ? this.#file(url) : undefined;
    const { Script, inlineScriptAt } = await import('./script.ts');
    const start = inlineScriptAt(html, place);
    return this.#cached(`${url} ${start}`, () =>
      Script.inPage(url, html, start, this.#access.fetch),
    );
  }

  #file(url: string): Promise<Script | undefined> {
    return this.#cached(url, async () =>
      (await import('./script.ts')).Script.load(url, this.#access.fetch),
    );
  }

  async #evaluated(url: string): Promise<Script | undefined> {
    if (isLibrary(url) || !/^[\w-]+:\/\//.test(url)) return undefined;
    // The latest script comes first, since it may be a hot update.
    for (const address of await this.#addresses()) {
      const inFile = async (): Promise<Script | undefined> =>
        (await this.#file(address))?.evaluated(url);
      const script = await this.#cached(`${address} ${url}`, inFile);
      if (script) return script;
    }
    return undefined;
  }

  #html(url: string): Promise<string | undefined> {
    this.#forgetIfReloaded();
    const { host } = this.#access;
    if (!this.#pages.has(url)) this.#pages.set(url, host.html?.(url) ?? Promise.resolve(undefined));
    return this.#pages.get(url)!;
  }

  /** Those who ask at the same time share one answer. */
  #addresses(): Promise<string[]> {
    const listing = async (): Promise<string[]> => (await this.#access.host.scripts?.()) ?? [];
    return (this.#listing ??= listing().finally(() => (this.#listing = undefined)));
  }

  #cached(key: string, load: () => Promise<Script | undefined>): Promise<Script | undefined> {
    this.#forgetIfReloaded();
    if (!this.#scripts.has(key))
      this.#scripts.set(
        key,
        load().catch(() => undefined),
      );
    return this.#scripts.get(key)!;
  }

  /** After a reload, the same address may have other code. */
  #forgetIfReloaded(): void {
    const documentId = this.#access.host.frames()[0]?.documentId;
    if (documentId === this.#documentId && this.#scripts.size <= 4 * LIMITS.scripts) return;
    this.#documentId = documentId;
    this.#scripts.clear();
    this.#pages.clear();
  }
}

function distinct(scripts: (Script | undefined)[]): Script[] {
  return [...new Set(scripts)].filter((script) => script !== undefined);
}
