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

/** An inline script has its page's address, and asking for a page again may have effects. */
const SCRIPT_URL =
  /^(?:https?|file):[^?#]*(?:\.(?:[cm]?[jt]sx?|vue|svelte|astro)(?:$|[?#])|\?html-proxy)/;
const MAX_FRAMES = 50;
const MAX_SCRIPTS = 100;

/**
 * Leads from the scripts of one tab to their original sources. It never rejects: where a map is
 * missing or broken, whatever it was given stays as it is.
 */
export class SourceMaps {
  readonly #host: Pick<ToolHost, 'frames'>;
  readonly #fetch: FetchSource;
  readonly #scripts = new Map<string, Promise<Script | undefined>>();
  #documentId?: string;

  constructor(host: Pick<ToolHost, 'frames'>, fetch: FetchSource) {
    this.#host = host;
    this.#fetch = fetch;
  }

  /** Where the app's own code registered a tool. */
  async registration(tool: Registration): Promise<Located | undefined> {
    const places = [tool.registeredAt ?? [], tool.registeredBy ?? []].flat();
    for (const place of places) {
      const found = isLibrary(place) ? undefined : await this.#locate(place);
      if (found && !found.isLibrary) return found;
    }
    // A React hook registers from an effect, so none of the app's code is on the stack.
    for (const url of new Set(places.map((place) => readPlace(place)?.url ?? ''))) {
      const found = (await this.#script(url))?.findName(tool.name);
      if (found) return found;
    }
    return undefined;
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
        const text = found?.isMapped ? line.replace(place!, () => placeText(found)) : line;
        return { text, found, isOwn: place && !(found?.isLibrary ?? isLibrary(place)) };
      }),
    );
    const first = frames.findIndex(({ isOwn }) => isOwn);
    const lead = frames.some(({ found }) => found?.isMapped) ? Math.max(first, 0) : 0;
    const reordered = [
      ...frames.slice(lead).map(({ text }) => text),
      ...frames.slice(0, lead).map(({ text }) => `${text} [inside the first frame]`),
    ];
    const found = frames[first]?.found;
    const location = found && {
      file: found.file,
      line: found.line,
      column: found.column,
      excerpt: found.excerpt,
    };
    return { stack: [...lines.slice(0, start), ...reordered].join('\n'), location };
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
    if (!SCRIPT_URL.test(url)) return undefined;
    // After a reload, the same address may have other code.
    const documentId = this.#host.frames()[0]?.documentId;
    if (documentId !== this.#documentId || this.#scripts.size > MAX_SCRIPTS) this.#scripts.clear();
    this.#documentId = documentId;
    if (!this.#scripts.has(url)) {
      const loading = import('./script.ts').then(({ Script }) => Script.load(url, this.#fetch));
      this.#scripts.set(
        url,
        loading.catch(() => undefined),
      );
    }
    return this.#scripts.get(url);
  }
}
