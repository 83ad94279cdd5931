import { isIdName, wordsOf } from '../../tools/schema/name-words.ts';
import { mergePossible, parametersOf, type Parameter } from '../../tools/schema/parameters.ts';
import { textOf } from '../../tools/schema/merged.ts';
import type { Tool } from '../../tools/tool.ts';

// These words only decide what is tried first. A tool that fails is tried again after the others.
const REMOVING = new Set('delete remove clear cancel reset empty logout out'.split(' '));

/** Whether a parameter takes the id of something, by its name or by its description. */
export function takesId(name: string, description = ''): boolean {
  return (
    isIdName(name) ||
    (name !== 'idempotencyKey' && /(?<![a-z])(?:id|uuid)s?(?![a-z])/i.test(description))
  );
}

/** The ids that every call must give. */
export function idParametersOf(tool: Tool): Parameter[] {
  return parametersOf(tool).filter(
    ({ name, required, schemas }) =>
      required && takesId(name, textOf(mergePossible(tool, schemas), 'description')),
  );
}

export function mayRemove({ name }: Tool): boolean {
  return wordsOf(name).some((word) => REMOVING.has(word));
}

/** Tools that give ids, then those that need one, then those that remove one thing, and last those that remove all. */
export function inOrder(tools: Tool[]): Tool[] {
  const rankOf = (tool: Tool): number => {
    const needsId = idParametersOf(tool).length > 0;
    if (mayRemove(tool)) return needsId ? 3 : 4;
    return Number(needsId) + Number(parametersOf(tool).some(({ required }) => required));
  };
  return tools
    .map((tool) => ({ tool, rank: rankOf(tool) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ tool }) => tool);
}
