import type { ListToolsResult, Tool as McpTool } from '@modelcontextprotocol/server';
import { listTools, type Frame, type ToolHost } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { describeTool } from './describe-tool.ts';
import { MESSAGE_BYTES } from './message-limit.ts';

/** Leaves room for a number, within MCP's 128 characters. */
const STEM_LENGTH = 120;

/** The page's tools under the names that MCP clients know them by. */
export class Catalog {
  readonly #host: ToolHost;
  readonly #listeners = new Set<() => void>();
  #frames?: readonly Frame[];
  #tools = new Map<string, Tool>();
  #described: McpTool[] = [];

  constructor(host: ToolHost) {
    this.#host = host;
    this.refresh();
    let waiting = false;
    host.subscribe(async () => {
      // A navigation empties the list and fills it again, which is one change to a client.
      if (waiting) return;
      waiting = true;
      await host.settled();
      waiting = false;
      this.refresh();
    });
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  names(): Iterable<string> {
    return this.#tools.keys();
  }

  /** A tool that is missing may belong to a page that is still loading. */
  async find(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    this.refresh();
    if (!this.#tools.has(name)) await this.#settle(signal);
    return this.#tools.get(name);
  }

  /** As many tools as fit in one message, from the cursor on. */
  async page(cursor: string | undefined, signal: AbortSignal): Promise<ListToolsResult> {
    if (cursor === undefined) await this.#settle(signal);
    const start = Number(cursor) || 0;
    const rest = this.#described.slice(start);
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
    const frames = this.#host.frames();
    if (frames === this.#frames) return;
    this.#frames = frames;
    const before = JSON.stringify(this.#described);
    this.#tools = nameTools(listTools(frames), this.#tools);
    this.#described = Array.from(this.#tools, ([name, tool]) =>
      describeTool(tool, name, tool.frameId === frames[0]?.id),
    );
    if (JSON.stringify(this.#described) === before) return;
    for (const listener of this.#listeners) listener();
  }

  async #settle(signal: AbortSignal): Promise<void> {
    await this.#host.settled(signal);
    this.refresh();
  }
}

/**
 * The first tool to have a name gets it, and the others a number after it. A tool keeps its name
 * while it lasts, so that a call from an older list cannot reach another frame's tool.
 */
function nameTools(tools: Tool[], earlier: Map<string, Tool>): Map<string, Tool> {
  const earlierNames = new Map(Array.from(earlier, ([name, tool]) => [placeOf(tool), name]));
  const realNames = new Set(tools.map(({ name }) => name));
  const kept = new Set(tools.map((tool) => earlierNames.get(placeOf(tool))));
  const lastNumbers = new Map<string, number>();
  const named = new Map<string, Tool>();

  function newName(tool: Tool): string {
    let name = tool.name.replace(/[^\w.-]|^$/g, '_').slice(0, 128);
    const stem = name.slice(0, STEM_LENGTH);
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
