import { parse } from '../builtins.ts';
import type { PageCall } from '../catalog.ts';
import { isObject } from '../intercept.ts';

export type ToolFields = Record<string, unknown>;

/** `modelContext` in any of its generations: a polyfill may lack every one of these. */
export interface ModelContext extends Partial<EventTarget> {
  getTools?: () => Promise<unknown>;
  listTools?: () => unknown;
  executeTool?: (tool: unknown, input: unknown, options: { signal: AbortSignal }) => unknown;
  callTool?: (request: { name: unknown; arguments: unknown }) => unknown;
}

export function canList(context: ModelContext): boolean {
  return typeof (context.getTools ?? context.listTools) === 'function';
}

/** This frame's own tools: the list also holds those of same-origin frames. */
export async function listOwnTools(context: ModelContext): Promise<ToolFields[]> {
  const tools = await (context.getTools ? context.getTools() : context.listTools?.());
  return Array.from(tools as Iterable<unknown>)
    .filter(isObject)
    .filter((tool) => (tool.window ?? window) === window && typeof tool.name === 'string');
}

/**
 * Calls a tool as an agent would, once. `executeTool` wants an object in some generations and JSON
 * text in others. An object whose `toString` gives that text suits both, wherever the text is
 * converted rather than checked; `wantsText` is for the rest.
 */
export async function executeThrough(
  context: ModelContext,
  tool: ToolFields,
  { args, signal }: PageCall,
  wantsText = false,
): Promise<unknown> {
  const input = parse(args) as object;
  if (!context.executeTool) {
    if (context.callTool) return context.callTool({ name: tool.name, arguments: input });
    throw new Error('This modelContext has no way to call a tool. Reload the page, and try again.');
  }
  if (!Object.hasOwn(input, 'toString')) {
    Object.defineProperty(input, 'toString', { value: () => args });
  }
  return context.executeTool(tool, wantsText ? args : input, { signal });
}
