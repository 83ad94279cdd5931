import { isJsonObject, ownValue } from '../../../core/json/value.ts';
import { declaredEffect } from '../../../core/tools/effect.ts';
import { contextCost, type Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/wording.ts';
import { colors, plainLine } from '../../output.ts';

const EFFECT_COLORS = {
  read: colors.green,
  write: colors.yellow,
  irreversible: colors.red,
  undeclared: colors.dim,
};

export function toolsText(tools: readonly Tool[]): string {
  if (tools.length === 0) return 'No tools. If they are registered late, name one with --wait-for.';
  const withOrigin = tools.some(({ origin }) => origin !== tools[0]?.origin);
  const cost = tools.reduce((sum, tool) => sum + contextCost(tool), 0);
  const total = `${count(tools.length, 'tool')}, about ${count(cost, 'token')} of context`;
  return [...tools.map((tool) => toolText(tool, withOrigin)), colors.dim(total)].join('\n\n');
}

function toolText(tool: Tool, withOrigin: boolean): string {
  const effect = declaredEffect(tool) ?? 'undeclared';
  const about = [tool.source, tool.scope, withOrigin && tool.origin].filter(Boolean).join(', ');
  return [
    `${colors.bold(plainLine(tool.name))}(${plainLine(parametersOf(tool))})  ${EFFECT_COLORS[effect](effect)}  ${colors.dim(plainLine(about))}`,
    tool.description && `  ${plainLine(tool.description).replace(/ +/g, ' ').trim()}`,
    tool.problem && `  ${colors.yellow(plainLine(tool.problem))}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** The top-level names, an optional one with a question mark. */
function parametersOf({ inputSchema }: Tool): string {
  const properties = ownValue(inputSchema, 'properties');
  const required = ownValue(inputSchema, 'required');
  const needed = new Set(Array.isArray(required) ? required : []);
  return Object.keys(isJsonObject(properties) ? properties : {})
    .map((name) => (needed.has(name) ? name : `${name}?`))
    .join(', ');
}
