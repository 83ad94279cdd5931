import type { AppMap } from '../../../core/map/map-app.ts';
import { bareRoute, routeKey } from '../../../core/tools/route.ts';
import { count } from '../../../core/wording.ts';
import { maskedContract } from '../../contract-file.ts';
import { commandMasker } from '../../masker.ts';
import type { GapsOptions } from '../../options.ts';
import { colors, plainLine, print, printJson, report, warn } from '../../output.ts';
import { configuredApp, namedApp, type AppTarget } from '../../with-app.ts';
import { withMap } from './crawl.ts';
import { toMermaid } from './mermaid.ts';
import type { CrawlOptions } from './options.ts';
import { toText } from './text.ts';

export interface MapOptions extends CrawlOptions, GapsOptions {
  json?: boolean;
  format: 'text' | 'json' | 'mermaid';
}

export async function run(spec: string | undefined, options: MapOptions): Promise<void> {
  const target = await (spec === undefined ? configuredApp(options) : namedApp(spec, options));
  const map = await withMap(target, options, (found) => found);
  const format = options.json ? 'json' : options.format;
  const mask = (text: string): string => commandMasker.text(text);
  if (format === 'text') print(toText(map, colors, mask));
  else if (format === 'mermaid') print(toMermaid(map, mask));
  else printJson(toJson(map));
  if (format !== 'text') for (const { message } of map.gaps) warn(message);
  if (spec === undefined) warnOfNewRoutes(map, target);
  if ((options.failOnGaps ?? spec === undefined) && map.gaps.length > 0) process.exitCode = 1;
}

function toJson({ routes, gaps, skippedLinks: links, skippedTools: tools }: AppMap): string {
  const skipped =
    links.length + tools.length > 0 ? commandMasker.value({ links, tools }) : undefined;
  return JSON.stringify({ ...maskedContract(routes, gaps), skipped }, undefined, 2);
}

/** Lint covers only the config's routes, so the others are offered as lines to paste there. */
function warnOfNewRoutes(map: AppMap, { routes, config }: AppTarget): void {
  const known = new Set(routes.map(routeKey));
  const added = maskedContract(
    map.worthSaving.filter((route) => !known.has(routeKey(route))),
  ).routes;
  if (added.length === 0 || !config.routes) return;
  warn(
    `Lint does not cover ${count(added.length, 'route')} yet. Add to "routes" in ${config.path}:`,
  );
  for (const route of added) report(plainLine(`    ${JSON.stringify(bareRoute(route))},`));
}
