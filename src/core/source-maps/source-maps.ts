import { LIMITS } from '../limits.ts';
import type { ThrownError, ToolHost } from '../tools/host.ts';
import {
  isLibrary,
  placeInFrame,
  placeText,
  readPlace,
  type Registration,
  type SourcePlace,
} from '../tools/source-place.ts';
import type { FetchSource, Located, Script } from './script.ts';

/** Other addresses are fetched only if the page has loaded them as scripts. */
const SCRIPT_URL =
  /^(?:https?|file):[^?#]*(?:\.(?:[cm]?[jt]sx?|vue|svelte|astro)(?:$|[?#])|\?html-proxy)/;
const MAX_FRAMES = 50;

export interface SourceAccess {
  host: Pick<ToolHost, 'frames' | 'scripts'>;
  fetch: FetchSource;
  /** The path under which the user knows a file. Without one, a place in it is not reported. */
  pathOf?: (found: Located) => Promise<string | undefined>;
}

/** A script without a map is its own source, unless it is minified. */
const servedPath = async ({ file, isMapped, excerpt }: Located): Promise<string | undefined> =>
  isMapped || excerpt ? file : undefined;

/**
 * Leads from the scripts of one tab to their original sources. It never rejects: where a map is
 * missing or broken, whatever it was given stays as it is.
 */
export class SourceMaps {
  readonly #access: SourceAccess;
  readonly #scripts = new Map<string, Promise<Script | undefined>>();
  #documentId?: string;
  #listing?: Promise<string[]>;

  constructor(access: SourceAccess) {
    this.#access = access;
  }

  /** Where the app's own code registered a tool. */
  async registration(tool: Registration): Promise<SourcePlace | undefined> {
    const places = [tool.registeredAt ?? [], tool.registeredBy ?? []].flat();
    for (const place of places) {
      const found = isLibrary(place) ? undefined : await this.#locate(place);
      if (found && !found.isLibrary) return this.#toPlace(found);
    }
    // A React hook registers from an effect, and a form from no code at all, so only the name tells.
    const onStack = places.flatMap((place) => readPlace(place)?.url ?? []);
    const found =
      (await this.#findName(tool.name, onStack)) ??
      (await this.#findName(tool.name, await this.#loadedScripts()));
    return found && this.#toPlace(found);
  }

  /** The error with original places in all its stacks, and the first place in the app's own code. */
  async error(error: ThrownError): Promise<{ error: ThrownError; location?: SourcePlace }> {
    const [own, cause, errors] = await Promise.all([
      this.stack(error.stack),
      error.cause && this.error(error.cause),
      error.errors && Promise.all(error.errors.map((each) => this.error(each))),
    ]);
    const inner = { cause: cause?.error, errors: errors?.map((each) => each.error) };
    const location =
      own.location ?? cause?.location ?? errors?.find((each) => each.location)?.location;
    return { error: { ...error, stack: own.stack, ...inner }, location };
  }

  /** A stack with original places, which starts at the first frame in the app's own code. */
  async stack(stack: string | undefined): Promise<{ stack?: string; location?: SourcePlace }> {
    const lines = stack?.split('\n') ?? [];
    const start = lines.findIndex((line) => /^\s+at /.test(line));
    if (start < 0) return { stack };
    const frames = await Promise.all(
      lines.slice(start).map(async (line, index) => {
        const place = index < MAX_FRAMES ? placeInFrame(line) : undefined;
        const found = place ? await this.#locate(place) : undefined;
        const isOwn = place && !(found?.isLibrary ?? isLibrary(place));
        const location = isOwn && found ? await this.#toPlace(found) : undefined;
        const isMapped = found?.isMapped;
        const text = isMapped ? line.replace(place!, () => placeText(location ?? found)) : line;
        return { text, location, isMapped, isOwn };
      }),
    );
    const first = frames.findIndex(({ isOwn }) => isOwn);
    const lead = frames.some(({ isMapped }) => isMapped) ? Math.max(first, 0) : 0;
    const reordered = [
      ...frames.slice(lead).map(({ text }) => text),
      ...frames.slice(0, lead).map(({ text }) => `${text} [inside the first frame]`),
    ];
    const location = frames[first]?.location;
    return { stack: [...lines.slice(0, start), ...reordered].join('\n'), location };
  }

  async #toPlace(found: Located): Promise<SourcePlace | undefined> {
    const { line, column, excerpt } = found;
    const file = await (this.#access.pathOf ?? servedPath)(found);
    return file === undefined ? undefined : { file, line, column, excerpt };
  }

  async #findName(name: string, urls: string[]): Promise<Located | undefined> {
    const own = [...new Set(urls)].filter((url) => !isLibrary(url));
    for (const script of await Promise.all(own.map((url) => this.#script(url)))) {
      const found = script?.findName(name);
      if (found) return found;
    }
    return undefined;
  }

  /** Those who ask at the same time share one answer. */
  #loadedScripts(): Promise<string[]> {
    const listing = async (): Promise<string[]> => (await this.#access.host.scripts?.()) ?? [];
    return (this.#listing ??= listing().finally(() => (this.#listing = undefined)));
  }

  async #locate(text: string): Promise<Located | undefined> {
    const place = readPlace(text);
    try {
      return place && (await this.#script(place.url))?.locate(place);
    } catch {
      // A map's mappings are read only when they are first used.
      return undefined;
    }
  }

  async #script(url: string): Promise<Script | undefined> {
    // An inline script has its page's address, and asking for a page again may have effects.
    if (!SCRIPT_URL.test(url) && !(await this.#loadedScripts()).includes(url)) return undefined;
    const { host, fetch } = this.#access;
    // After a reload, the same address may have other code.
    const documentId = host.frames()[0]?.documentId;
    if (documentId !== this.#documentId || this.#scripts.size > 2 * LIMITS.scripts)
      this.#scripts.clear();
    this.#documentId = documentId;
    if (!this.#scripts.has(url)) {
      const loading = import('./script.ts').then(({ Script }) => Script.load(url, fetch));
      this.#scripts.set(
        url,
        loading.catch(() => undefined),
      );
    }
    return this.#scripts.get(url);
  }
}
