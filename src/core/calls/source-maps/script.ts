import {
  AnyMap,
  isIgnored,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  sourceContentFor,
  type TraceMap,
} from '@jridgewell/trace-mapping';
import { decodePercents } from '../../secrets/escapes.ts';
import { clip } from '../../base/text.ts';
import { isLibrary, type ScriptPlace, type SourcePlace } from '../../tools/source-place.ts';

/** Gives `undefined` for an address that is not trusted, or that cannot be read. */
export type FetchSource = (
  url: string,
) => Promise<{ text: string; header: (name: string) => string | null | undefined } | undefined>;

export interface Located extends SourcePlace {
  isLibrary: boolean;
  /** False if the script has no map, so that this is a place in the script itself. */
  isMapped: boolean;
  /** The whole file, and this place's line. */
  text?: string;
  lineText?: string;
}

const LINES_AROUND = 2;
const BETWEEN_COMMENTS = 40;
const LINE_SIZE = 200;
const NAME_FIELD = /\b(?:name["']?: ?|toolname(?:=\{?|["']?: ?))["'`]([\w.-]{1,128})["'`]/g;
/** Many things have a name. A tool also has one of these within a few lines. */
const TOOL_FIELD = /description|inputSchema|execute|handler/;
const TOOL_LINES = 5;
const EVAL_NAME = /\\n\/\/# sourceURL=([\w-]+:\/\/[^\s\\]+)\\n/g;
const MAP_COMMENT = /^[#@] sourceMappingURL=([^\s'"`*]+)/;

/** A script that a page has loaded, with its source map if it has one that can be read. */
export class Script {
  readonly #url: string;
  readonly #text: string;
  readonly #map?: TraceMap;
  readonly #lines = new Map<string, string[]>();
  /** How many lines of its page come before an inline script, and how much of its first line. */
  #start = { line: 0, column: 0 };
  #evaluated?: Script[];
  #names?: Map<string, () => Located>;

  static async load(url: string, fetch: FetchSource): Promise<Script | undefined> {
    const answer = await fetch(url);
    if (!answer) return undefined;
    const { text, header } = answer;
    return Script.#mapped(url, text, header('sourcemap') ?? header('x-sourcemap'), fetch);
  }

  /** The inline script that starts here in a page. One without a map has the page as its source. */
  static async inPage(
    url: string,
    html: string,
    start: number,
    fetch: FetchSource,
  ): Promise<Script> {
    const code = html.slice(start, html.indexOf('</script', start));
    const before = html.slice(0, start).split('\n');
    const script = await Script.#mapped(url, code, undefined, fetch);
    if (!script.#map)
      return new Script(url.replace(/\/(?=$|[?#])/, '/index.html'), html, undefined);
    script.#start = { line: before.length - 1, column: before.at(-1)!.length };
    return script;
  }

  static async #mapped(
    url: string,
    text: string,
    named: string | null | undefined,
    fetch: FetchSource,
  ): Promise<Script> {
    const address = named ?? addressIn(text);
    const map = address && (await loadMap(address, url, fetch).catch(() => undefined));
    return new Script(url, text, map || undefined);
  }

  /** The code that this script gives to `eval` under a name, as webpack does with each module. */
  evaluated(url: string): Script | undefined {
    const end = this.#text.indexOf(`sourceURL=${url}\\n`);
    const start = end < 0 ? -1 : this.#text.lastIndexOf('sourceMappingURL=data:', end);
    const address =
      start < 0 ? undefined : /data:[\w/;=,+-]+/.exec(this.#text.slice(start, end))?.[0];
    // Anything between the two comments shows that the map is an earlier module's.
    if (!address || end - start - address.length > BETWEEN_COMMENTS) return undefined;
    return new Script(url, '', new AnyMap(decodeData(address)));
  }

  /** The app's own modules among all that this script gives to `eval`. */
  ownEvaluated(): Script[] {
    const names = Array.from(this.#text.matchAll(EVAL_NAME), ([, url]) => url!);
    return (this.#evaluated ??= names.flatMap(
      (url) => (!isLibrary(url) && this.evaluated(url)) || [],
    ));
  }

  private constructor(url: string, text: string, map: TraceMap | undefined) {
    this.#url = url;
    this.#text = text;
    this.#map = map;
  }

  locate({ line, column }: ScriptPlace): Located | undefined {
    const map = this.#map;
    if (!map) return { ...this.#place(this.#url, line, column, this.#text), isMapped: false };
    const own = line - this.#start.line;
    const wanted = { line: own, column: column - 1 - (own === 1 ? this.#start.column : 0) };
    let found = originalPositionFor(map, wanted);
    if (found.source === null)
      found = originalPositionFor(map, { ...wanted, bias: LEAST_UPPER_BOUND });
    if (found.source === null) return undefined;
    const place = this.#place(
      found.source,
      found.line,
      found.column + 1,
      sourceContentFor(map, found.source),
    );
    return isIgnored(map, found.source) ? { ...place, isLibrary: true } : place;
  }

  /** Where the app's own sources give this text as a tool's `name`, or a form's `toolname`. */
  findName(name: string): Located | undefined {
    return (this.#names ??= this.#readNames()).get(name)?.();
  }

  /** Where the app's own sources first have this text in quotes. */
  findLiteral(literal: string): Located | undefined {
    for (const { source, text } of this.ownSources()) {
      const found = ["'", '"', '`'].map((quote) => text.indexOf(quote + literal + quote));
      const at = Math.min(...found.filter((index) => index >= 0));
      if (at === Infinity) continue;
      const before = text.slice(0, at).split('\n');
      const place = this.#place(source, before.length, before.at(-1)!.length + 1, text);
      return { ...place, isMapped: this.#map !== undefined };
    }
    return undefined;
  }

  ownSources(): { source: string; text: string }[] {
    const unmapped = { resolvedSources: [this.#url], sourcesContent: [this.#text] };
    const { resolvedSources, sourcesContent = [] } = this.#map ?? unmapped;
    return resolvedSources.flatMap((source, at) => {
      const text = sourcesContent[at];
      return typeof text === 'string' && !isLibrary(source) ? { source, text } : [];
    });
  }

  #readNames(): Map<string, () => Located> {
    const names = new Map<string, () => Located>();
    const isMapped = this.#map !== undefined;
    for (const { source, text } of this.ownSources()) {
      const lines = this.#linesOf(source, text) ?? [];
      for (const [row, line] of lines.entries()) {
        let isTool: boolean | undefined;
        for (const { 1: name, index } of line.matchAll(NAME_FIELD)) {
          isTool ??= lines
            .slice(Math.max(0, row - TOOL_LINES), row + TOOL_LINES + 1)
            .some((near) => TOOL_FIELD.test(near));
          if (isTool && !names.has(name!))
            names.set(name!, () => ({
              ...this.#place(source, row + 1, index + 1, text),
              isMapped,
            }));
        }
      }
    }
    return names;
  }

  #linesOf(source: string, text: unknown): string[] | undefined {
    if (typeof text !== 'string') return undefined;
    if (!this.#lines.has(source)) this.#lines.set(source, text.split(/\r?\n/));
    return this.#lines.get(source);
  }

  #place(source: string, line: number, column: number, text?: string | null): Located {
    const firstLine = Math.max(1, line - LINES_AROUND);
    const all = this.#linesOf(source, text);
    const lines = all
      ?.slice(firstLine - 1, line + LINES_AROUND)
      .map((each) => clip(each, LINE_SIZE));
    // A minified line shows nothing of use.
    const isReadable = lines && lines.length > line - firstLine && column < LINE_SIZE;
    return {
      file: clip(fileOf(source), 1000),
      line,
      column,
      excerpt: isReadable ? { firstLine, lines } : undefined,
      text: all && text!,
      lineText: isReadable ? lines[line - firstLine] : undefined,
      isLibrary: isLibrary(source),
      isMapped: true,
    };
  }
}

/** Where the code of the inline script around a place starts in its page. */
export function inlineScriptAt(html: string, { line, column }: ScriptPlace): number {
  const at = html.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
  return html.indexOf('>', html.lastIndexOf('<script', at)) + 1;
}

/** The address in the script's last `sourceMappingURL` comment. */
function addressIn(script: string): string | undefined {
  const at = script.lastIndexOf(' sourceMappingURL=') - 1;
  const isComment = at >= 2 && ['//', '/*'].includes(script.slice(at - 2, at));
  return isComment ? MAP_COMMENT.exec(script.slice(at))?.[1] : undefined;
}

async function loadMap(
  address: string,
  scriptUrl: string,
  fetch: FetchSource,
): Promise<TraceMap | undefined> {
  if (address.startsWith('data:')) return new AnyMap(decodeData(address), scriptUrl);
  const { href } = new URL(address, scriptUrl);
  const answer = await fetch(href);
  // A map may start with a line that keeps it from being run as a script.
  return answer && new AnyMap(answer.text.replace(/^\uFEFF?(?:\)\]\}.*)?/, ''), href);
}

function decodeData(url: string): string {
  const comma = url.indexOf(',');
  const data = url.slice(comma + 1);
  if (!url.slice(0, comma).endsWith(';base64')) return decodeURIComponent(data);
  const binary = atob(data);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new TextDecoder().decode(bytes);
}

/** A source's path, without the server's or the bundler's prefix. A path on disk stays absolute. */
function fileOf(source: string): string {
  const path = decodePercents(source.replace(/^[\w-]+:\/\/[^/]*|[?#].*/g, ''));
  if (source.startsWith('file:') || path.startsWith('/@fs/')) return path.replace(/^\/@fs/, '');
  return path.replace(/^(?:\/|\.\.?\/|\[project\]\/|\([\w-]+\)\/)+/, '');
}
