import type { ListToolsResult, Tool as McpTool } from '@modelcontextprotocol/server';
import type { Json } from '../../../core/base/json/value.ts';
import { aliasedSchema } from '../../../core/tools/schema/portable.ts';
import { listTools, type Frame } from '../../../core/tools/host.ts';
import { argumentsSchema, type Tool } from '../../../core/tools/tool.ts';
import { MESSAGE_BYTES } from './call-result.ts';
import { describeTool } from './describe-tool.ts';
import type { KeptTarget } from './kept-target.ts';
import { PORTABLE_NAME_LENGTH, portableName } from './portable.ts';

interface Spelling {
  spell: (name: string) => string;
  length: number;
}

const MCP_NAMES: Spelling = {
  spell: (name) => name.replace(/[^\w.-]|^$/g, '_').slice(0, 128),
  length: 128,
};
const PORTABLE_NAMES: Spelling = { spell: portableName, length: PORTABLE_NAME_LENGTH };
/** What a name leaves free for the number that tells it from another. */
const NUMBER_LENGTH = 8;

export interface CatalogOptions {
  /** Lists names and schemas that every common client takes. */
  portable?: boolean;
  /** The bridge's own tools, whose names no page can take. */
  own?: McpTool[];
}

export interface Entry {
  tool: Tool;
  described: McpTool;
  /** Gives a call's arguments the page's own names. */
  restore: (args: Json) => Json;
}

/** The page's tools under the names that MCP clients know them by. */
export class Catalog {
  readonly #target: KeptTarget;
  readonly #portable: boolean;
  readonly #own: McpTool[];
  readonly #listeners = new Set<() => void>();
  #frames?: readonly Frame[];
  #entries = new Map<string, Entry>();

  constructor(target: KeptTarget, { portable = false, own = [] }: CatalogOptions) {
    this.#target = target;
    this.#portable = portable;
    this.#own = own;
    this.refresh();
    let waiting = false;
    target.subscribe(async () => {
      // A navigation empties the list and fills it again, which is one change to a client.
      if (waiting) return;
      waiting = true;
      await target.settled();
      waiting = false;
      this.refresh();
    });
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  names(): string[] {
    return this.listed().map(({ name }) => name);
  }

  entries(): Entry[] {
    return [...this.#entries.values()];
  }

  listed(): McpTool[] {
    return [...this.#own, ...this.entries().map(({ described }) => described)];
  }

  /** A tool that is missing may belong to a page that is still loading. */
  async find(name: string, signal: AbortSignal): Promise<Entry | undefined> {
    this.refresh();
    if (!this.#lookUp(name)) await this.settle(signal);
    return this.#lookUp(name);
  }

  /** As many tools as fit in one message, from the cursor on. */
  async page(cursor: string | undefined, signal: AbortSignal): Promise<ListToolsResult> {
    if (cursor === undefined) await this.settle(signal);
    const start = Number(cursor) || 0;
    const rest = this.listed().slice(start);
    let bytes = 0;
    const end = rest.findIndex(
      (tool) => (bytes += Buffer.byteLength(JSON.stringify(tool))) > MESSAGE_BYTES,
    );
    if (end === -1) return { tools: rest };
    const tools = rest.slice(0, Math.max(end, 1));
    return { tools, nextCursor: String(start + tools.length) };
  }

  /** Reads the host again, and tells the listeners if a client would see a difference. */
  refresh(): void {
    const frames = this.#target.frames();
    if (frames === this.#frames) return;
    this.#frames = frames;
    const before = JSON.stringify(this.listed());
    const spelling = this.#portable ? PORTABLE_NAMES : MCP_NAMES;
    const reserved = this.#own.map(({ name }) => name);
    const named = nameTools(listTools(frames), this.#entries, spelling, reserved);
    this.#entries = new Map(Array.from(named, ([name, tool]) => [name, this.#entryOf(tool, name)]));
    if (JSON.stringify(this.listed()) === before) return;
    for (const listener of this.#listeners) listener();
  }

  async settle(signal: AbortSignal): Promise<void> {
    await this.#target.open?.pipeline.host.settled(signal);
    this.refresh();
  }

  #entryOf(tool: Tool, name: string): Entry {
    const { schema, restore } = this.#portable
      ? aliasedSchema(tool)
      : { schema: argumentsSchema(tool), restore: (args: Json) => args };
    return { tool, restore, described: describeTool(tool, name, schema, this.#isInTopFrame(tool)) };
  }

  /** The page's own name works too, unless it could mean a tool that another frame has lost. */
  #lookUp(name: string): Entry | undefined {
    const listed = this.#entries.get(name);
    if (listed || !this.#portable) return listed;
    return this.entries().find(
      ({ tool, described }) =>
        tool.name === name && (this.#isInTopFrame(tool) || described.name === portableName(name)),
    );
  }

  #isInTopFrame({ frameId }: Tool): boolean {
    return frameId === this.#frames?.[0]?.id;
  }
}

/**
 * The first tool to have a name gets it, and the others a number after it. A tool keeps its name
 * while it lasts, so that a call from an older list cannot reach another frame's tool.
 */
function nameTools(
  tools: Tool[],
  earlier: Map<string, Entry>,
  { spell, length }: Spelling,
  reserved: string[],
): Map<string, Tool> {
  const earlierNames = new Map(Array.from(earlier, ([name, { tool }]) => [placeOf(tool), name]));
  const realNames = new Set(tools.map(({ name }) => name));
  const kept = new Set([...reserved, ...tools.map((tool) => earlierNames.get(placeOf(tool)))]);
  const lastNumbers = new Map<string, number>();
  const named = new Map<string, Tool>();

  function newName(tool: Tool): string {
    let name = spell(tool.name);
    const stem = name.slice(0, length - NUMBER_LENGTH);
    while (named.has(name) || kept.has(name) || (name !== tool.name && realNames.has(name))) {
      lastNumbers.set(stem, (lastNumbers.get(stem) ?? 1) + 1);
      name = `${stem}_${lastNumbers.get(stem)}`;
    }
    return name;
  }

  for (const tool of tools) {
    const name = earlierNames.get(placeOf(tool));
    named.set(name === undefined || named.has(name) ? newName(tool) : name, tool);
  }
  return named;
}

function placeOf({ frameId, origin, source, name }: Tool): string {
  return JSON.stringify([frameId, origin, source, name]);
}
