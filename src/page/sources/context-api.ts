import type { WebMCP } from 'webmcp-types';
import { parse } from '../builtins.ts';
import { isObject } from '../intercept.ts';

export type ToolFields = Record<string, unknown>;

/** A tool as `getTools()` gave it. From Chrome 158, `executeTool` takes nothing else. */
export type ToolHandle = Partial<WebMCP.Tool> & ToolFields & { name: string };

/** `modelContext` in any of its generations: a polyfill may lack every one of these. */
export interface ModelContext extends Partial<EventTarget> {
  getTools?: WebMCP.ModelContext['getTools'];
  listTools?: () => unknown;
  executeTool?: (
    tool: ToolHandle,
    input: object | string,
    options: WebMCP.ModelContextExecuteToolOptions,
  ) => unknown;
  callTool?: (request: { name: unknown; arguments: unknown }) => unknown;
}

export function canList(context: ModelContext): boolean {
  return typeof (context.getTools ?? context.listTools) === 'function';
}

export function canCall(context: ModelContext): boolean {
  return typeof (context.executeTool ?? context.callTool) === 'function';
}

/** This frame's own tools: the list also holds those of same-origin frames. */
export async function listOwnTools(context: ModelContext): Promise<ToolHandle[]> {
  const tools = await (context.getTools ? context.getTools() : context.listTools?.());
  return Array.from(tools as Iterable<unknown>)
    .filter((tool): tool is ToolHandle => isObject(tool) && typeof tool.name === 'string')
    .filter(isOwn);
}

/** Chrome 160 renames `window` to `source`, which is `null` once that document has gone. */
function isOwn(tool: ToolHandle): boolean {
  const { source } = tool;
  return typeof source === 'object' ? source === window : (tool.window ?? window) === window;
}

/**
 * Calls a tool as an agent would, once. `executeTool` wants an object from Chrome 155, and JSON
 * text before that and in some polyfills. An object that converts to its JSON text suits every
 * browser. `wantsText` is for a polyfill that checks the type.
 */
export async function executeThrough(
  context: ModelContext,
  tool: ToolHandle,
  { args, signal }: { args: string; signal: AbortSignal },
  wantsText: boolean,
): Promise<unknown> {
  const input = parse(args) as object;
  if (!context.executeTool) return context.callTool?.({ name: tool.name, arguments: input });
  Object.defineProperty(input, Symbol.toPrimitive, { value: () => args });
  return context.executeTool(tool, wantsText ? args : input, { signal });
}
