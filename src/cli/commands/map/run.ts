import type { AppMap } from '../../../core/map/map-app.ts';
import { bareRoute, routeKey } from '../../../core/tools/route.ts';
import { RealWrites, type RealWrite } from '../../../core/trace/real-writes.ts';
import { count } from '../../../core/wording.ts';
import { maskedContract } from '../../contract-file.ts';
import { commandMasker } from '../../masker.ts';
import type { GapsOptions } from '../../options.ts';
import { colors, plainLine, print, printJson, report, warn } from '../../output.ts';
import { reportWrites } from '../../real-writes.ts';
import { onInterrupt } from '../../signals.ts';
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
  const format = options.json ? 'json' : options.format;
  const log = new RealWrites();
  const cutShort = (): void => {
    const writes = log.list(commandMasker);
    // It is no contract, so that `lint --against` cannot take it for a whole one.
    if (format === 'json')
      printJson(JSON.stringify({ cutShort: 'The map was stopped.', writes }, undefined, 2));
    else reportWrites(writes);
  };
  const forget = onInterrupt(cutShort);
  const map = await withMap({ ...target, writes: log }, options, (found) => found)
    .catch((error: unknown) => {
      reportWrites(log.list(commandMasker));
      throw error;
    })
    .finally(forget);
  const writes = log.list(commandMasker);
  const mask = (text: string): string => commandMasker.text(text);
  if (format === 'text') print(toText(map, colors, mask, writes));
  else if (format === 'mermaid') print(toMermaid(map, mask));
  else printJson(toJson(map, writes));
  if (format === 'mermaid') reportWrites(writes);
  if (format !== 'text') for (const { message } of map.gaps) warn(message);
  if (spec === undefined) warnOfNewRoutes(map, target);
  if ((options.failOnGaps ?? spec === undefined) && map.gaps.length > 0) process.exitCode = 1;
}

function toJson(
  { routes, gaps, skippedLinks: links, skippedTools: tools }: AppMap,
  writes: RealWrite[],
): string {
  const skipped =
    links.length + tools.length > 0 ? commandMasker.value({ links, tools }) : undefined;
  return JSON.stringify({ ...maskedContract(routes, gaps), skipped, writes }, undefined, 2);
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
