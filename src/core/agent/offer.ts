import type { Tool } from '../tools/tool.ts';

/** A tool under the name that a model knows it by. */
export interface OfferedTool {
  name: string;
  tool: Tool;
}

/** Such a tool is for the page's developers, so a model gets it only on request. */
export function isDebuggingTool({ annotations }: Tool): boolean {
  return annotations?.debugging === true;
}

const MAX_NAME_LENGTH = 63;

/** Makes a name that every provider accepts. A valid name is left unchanged. */
export function safeName(name: string): string {
  return name
    .replace(/[^\w-]/g, '_')
    .replace(/^(?![A-Za-z_])/, '_')
    .slice(0, MAX_NAME_LENGTH);
}

/** Gives each tool a safe name of its own. No alias takes the real name of another tool. */
export function offer(tools: readonly Tool[]): OfferedTool[] {
  const realNames = new Set(tools.map(({ name }) => name));
  const taken = new Set<string>();
  const lastNumbers = new Map<string, number>();
  return tools.map((tool) => {
    let name = safeName(tool.name);
    const stem = name.slice(0, MAX_NAME_LENGTH - 6);
    while (taken.has(name) || (name !== tool.name && realNames.has(name))) {
      const number = (lastNumbers.get(stem) ?? 1) + 1;
      lastNumbers.set(stem, number);
      name = `${stem}_${number}`;
    }
    taken.add(name);
    return { name, tool };
  });
}
