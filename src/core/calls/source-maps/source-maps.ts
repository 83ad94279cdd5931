import { listTools, type ThrownError } from '../../tools/host.ts';
import {
  isLibrary,
  placeInFrame,
  placeText,
  type Registration,
  type SourcePlace,
} from '../../tools/source-place.ts';
import type { Located, Script } from './script.ts';
import { Scripts, type ScriptAccess } from './scripts.ts';
import { SharedFrames } from './shared-frames.ts';

const MAX_FRAMES = 50;
/**
 * Code that fails on purpose, or on the network's account, and so is not where the fault lies.
 * Code that starts with a space comes from a map that gives only its line.
 */
const PASSES_ON = /^(?:throw\b|new \w|(?:await )?(?:window\.)?fetch\()|^\s.*\b(?:throw\b|fetch\()/;
/** A call that registers a tool names it within this many lines. */
const NAME_LINES = 3;

export interface SourceAccess extends ScriptAccess {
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
  readonly #scripts: Scripts;
  readonly #shared = new SharedFrames();
  readonly #registrars = new WeakMap<object, Map<string, Set<string>>>();

  constructor(access: SourceAccess) {
    this.#access = access;
    this.#scripts = new Scripts(access);
  }

  /** Where the app's own code registered a tool, outside any function that registers others too. */
  async registration(tool: Registration): Promise<SourcePlace | undefined> {
    const { name } = tool;
    const places = placesOf(tool);
    const own = await this.#ownFrames(places);
    const namesAt = this.#namesByPlace();
    const particular = own.filter(({ place }) =>
      [...(namesAt.get(place) ?? [])].every((each) => each === name),
    );
    const lead = particular.find(({ found }) => isNamedNear(found, name)) ?? particular[0];
    if (lead) return this.#toPlace(lead.found);
    // A loop or a React hook has no line of the tool's own on the stack, so only the name tells.
    const onStack = await this.#scripts.at(places);
    const found =
      firstIn(onStack, (script) => script.findName(name)) ??
      firstIn(await this.#scripts.loaded(), (script) => script.findName(name)) ??
      firstIn(onStack, (script) => script.findLiteral(name)) ??
      own[0]?.found;
    return found && this.#toPlace(found);
  }

  /** The line from which a tool sent a request, outside any function that other tools send by. */
  async sender(stack: string, tool: string): Promise<SourcePlace | undefined> {
    const own = await this.#ownFrames(
      stack.split('\n').flatMap((line) => placeInFrame(line) ?? []),
    );
    const lead = own[await this.#firstParticular(own, tool)];
    return lead && this.#toPlace(lead.found);
  }

  /** The error with original places in all its stacks, and the first place in the app's own code. */
  async error(
    error: ThrownError,
    tool?: string,
  ): Promise<{ error: ThrownError; location?: SourcePlace }> {
    const [own, cause, errors] = await Promise.all([
      this.stack(error.stack, tool),
      error.cause && this.error(error.cause, tool),
      error.errors && Promise.all(error.errors.map((each) => this.error(each, tool))),
    ]);
    const inner = { cause: cause?.error, errors: errors?.map((each) => each.error) };
    const location =
      own.location ?? cause?.location ?? errors?.find((each) => each.location)?.location;
    return { error: { ...error, stack: own.stack, ...inner }, location };
  }

  /**
   * A stack with original places, which starts at the first frame in the app's own code. Where a
   * shared function only passes a failure on, it starts at the first frame of the tool's own.
   */
  async stack(
    stack: string | undefined,
    tool?: string,
  ): Promise<{ stack?: string; location?: SourcePlace }> {
    const lines = stack?.split('\n') ?? [];
    const start = lines.findIndex((line) => /^\s+at /.test(line));
    if (start < 0) return { stack };
    const frames = await Promise.all(
      lines.slice(start).map(async (line, index) => {
        const place = index < MAX_FRAMES ? placeInFrame(line) : undefined;
        const found = place ? await this.#scripts.locate(place) : undefined;
        const isOwn = place && !(found?.isLibrary ?? isLibrary(place));
        const location = isOwn && found ? await this.#toPlace(found) : undefined;
        const isMapped = found?.isMapped;
        const text = isMapped ? line.replace(place!, () => placeText(location ?? found)) : line;
        return { text, place, found, location, isMapped, isOwn };
      }),
    );
    const own = frames.filter((frame) => frame.isOwn);
    const { lineText = '', column = 1 } = own[0]?.found ?? {};
    const isPassedOn = tool !== undefined && PASSES_ON.test(lineText.slice(column - 1));
    const located = own.filter(
      (frame): frame is typeof frame & OwnFrame => frame.found !== undefined,
    );
    const first = isPassedOn ? located[await this.#firstParticular(located, tool)] : own[0];
    const isReordered = first && (first !== own[0] || frames.some(({ isMapped }) => isMapped));
    const lead = isReordered ? frames.indexOf(first) : 0;
    const reordered = [
      ...frames.slice(lead).map(({ text }) => text),
      ...frames.slice(0, lead).map(({ text }) => `${text} [inside the first frame]`),
    ];
    return {
      stack: [...lines.slice(0, start), ...reordered].join('\n'),
      location: first?.location,
    };
  }

  async #ownFrames(places: readonly string[]): Promise<OwnFrame[]> {
    const frames = places.slice(0, MAX_FRAMES).map(async (place) => {
      const found = isLibrary(place) ? undefined : await this.#scripts.locate(place);
      return found && !found.isLibrary ? { place, found } : [];
    });
    return (await Promise.all(frames)).flat();
  }

  async #firstParticular(own: readonly OwnFrame[], tool: string): Promise<number> {
    if (own.length < 2) return 0;
    const scripts = await this.#scripts.at(own.map(({ place }) => place));
    return this.#shared.firstParticular(
      own.map(({ found }) => found),
      scripts,
      tool,
    );
  }

  /** For each place on the stack of a registration, the tools that were registered through it. */
  #namesByPlace(): Map<string, Set<string>> {
    const frames = this.#access.host.frames();
    if (!this.#registrars.has(frames)) {
      const names = new Map<string, Set<string>>();
      for (const tool of listTools(frames)) {
        for (const place of placesOf(tool)) {
          const known = names.get(place) ?? new Set();
          // Two are enough to tell that it is shared.
          if (known.size < 2) names.set(place, known.add(tool.name));
        }
      }
      this.#registrars.set(frames, names);
    }
    return this.#registrars.get(frames)!;
  }

  async #toPlace(found: Located): Promise<SourcePlace | undefined> {
    const { line, column, excerpt } = found;
    const file = await (this.#access.pathOf ?? servedPath)(found);
    return file === undefined ? undefined : { file, line, column, excerpt };
  }
}

/** A frame in the app's own code: its place as the browser gives it, and in the source. */
interface OwnFrame {
  place: string;
  found: Located;
}

function placesOf({ registeredAt, registeredBy }: Registration): string[] {
  return [registeredAt ?? [], registeredBy ?? []].flat();
}

function isNamedNear({ excerpt, line }: Located, name: string): boolean {
  const from = line - (excerpt?.firstLine ?? 0);
  const near = excerpt?.lines.slice(from, from + NAME_LINES).join('\n') ?? '';
  return ["'", '"', '`'].some((quote) => near.includes(quote + name + quote));
}

function firstIn(
  scripts: Script[],
  find: (script: Script) => Located | undefined,
): Located | undefined {
  for (const script of scripts) {
    const found = find(script);
    if (found) return found;
  }
  return undefined;
}
