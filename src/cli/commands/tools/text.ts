import { parametersOf } from '../../../core/tools/schema/parameters.ts';
import { groupBy } from '../../../core/base/group-by.ts';
import { PAGE_SCRIPTS, type Reach } from '../../../core/tools/clients/reach.ts';
import { effectLabel } from '../../../core/tools/effect.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { ManifestTool } from '../../../core/tools/manifest.ts';
import { contextCost } from '../../../core/tools/tool.ts';
import { whyNoTools } from '../../../core/tools/why-no-tools.ts';
import { count } from '../../../core/base/text.ts';
import { colors, plainLine } from '../../output.ts';

const EFFECT_COLORS = {
  read: colors.green,
  write: colors.yellow,
  irreversible: colors.red,
  undeclared: colors.dim,
  unknown: colors.dim,
};

export function noToolsText(frames: readonly Frame[]): string {
  const { cause, errors } = whyNoTools(frames);
  const lines = errors.map((error) => `  ${colors.red(plainLine(error))}`);
  return [
    `No tools. ${cause ?? 'If they are registered late, name one with --wait-for.'}`,
    ...lines,
  ].join('\n');
}

export function toolsText(
  tools: readonly ManifestTool[],
  reachOf: (tool: ManifestTool) => Reach[],
  whereIs?: (name: string) => string,
): string {
  const withOrigin = tools.some(({ origin }) => origin !== tools[0]?.origin);
  const cost = tools.reduce((sum, tool) => sum + contextCost(tool), 0);
  const total = `${count(tools.length, 'tool')}, about ${count(cost, 'token')} of context`;
  return [
    ...tools.map((tool) =>
      [toolText(tool, withOrigin, whereIs?.(tool.name)), ...reachLines(reachOf(tool))].join('\n'),
    ),
    colors.dim(total),
  ].join('\n\n');
}

function toolText(tool: ManifestTool, withOrigin: boolean, where?: string): string {
  const effect = effectLabel(tool);
  const about = [tool.source, tool.scope, withOrigin && tool.origin, where]
    .filter(Boolean)
    .join(', ');
  return [
    `${colors.bold(plainLine(tool.name))}(${plainLine(signatureOf(tool))})  ${EFFECT_COLORS[effect](effect)}  ${colors.dim(plainLine(about))}`,
    tool.description && `  ${plainLine(tool.description).replace(/ +/g, ' ').trim()}`,
    tool.problem && `  ${colors.yellow(plainLine(tool.problem))}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function reachLines(all: readonly Reach[]): string[] {
  if (all.length === 0) return [];
  const seenBy = all.flatMap(({ agent, gets }) => (gets ? agent : [])).join(', ');
  // Most tools are not meant for page scripts, so that is no news.
  const notes = groupBy(
    all.filter(({ agent, note }) => note && agent !== PAGE_SCRIPTS),
    ({ note }) => note!,
  );
  const lines = Array.from(
    notes,
    ([note, alike]) =>
      `${alike[0]!.gets ? 'For' : 'Not by'} ${alike.map(({ agent }) => agent).join(' or ')}: ${note}`,
  );
  return [colors.dim(`  Seen by ${seenBy}`), ...lines.map((line) => colors.yellow(`  ${line}`))];
}

/** The top-level names, an optional one with a question mark. */
function signatureOf(tool: ManifestTool): string {
  return parametersOf(tool)
    .map(({ name, required }) => (required ? name : `${name}?`))
    .join(', ');
}
