import { InputError } from '../core/base/errors.ts';
import { nearest } from '../core/base/nearest.ts';
import { parseOrigin } from '../core/base/sites.ts';
import { listTools, type Frame } from '../core/tools/host.ts';
import type { Tool } from '../core/tools/tool.ts';
import { explainNoTools } from '../core/tools/why-no-tools.ts';

/** The tool of this name. Of several, the top frame's comes first. */
export function findTool(frames: readonly Frame[], name: string, origin?: string): Tool {
  const from = origin === undefined ? undefined : parseOrigin(origin);
  const tools = listTools(frames).filter((tool) => from === undefined || tool.origin === from);
  const tool = tools.find((each) => each.name === name);
  if (!tool)
    throw new InputError(
      `There is no tool "${name}"${from ? ` at ${from}` : ''}. ${adviceFor(name, tools, frames)}`,
    );
  return tool;
}

function adviceFor(name: string, tools: readonly Tool[], frames: readonly Frame[]): string {
  const names = tools.map((tool) => tool.name);
  const near = nearest(name, names);
  if (near !== undefined) return `Did you mean "${near}"?`;
  if (names.length === 0) {
    const lines = listTools(frames).length === 0 ? explainNoTools(frames) : [];
    return `None is registered. ${lines.join('\n') || 'If it comes late, add --wait-for.'}`;
  }
  return `There ${names.length > 1 ? 'are' : 'is'}: ${names.slice(0, 10).join(', ')}${names.length > 10 ? ', …' : '.'}`;
}
