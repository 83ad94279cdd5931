import type { AppMap } from '../../../core/runs/map/map-app.ts';
import { bareRoute, routeKey } from '../../../core/tools/route.ts';
import { RealWrites } from '../../../core/calls/trace/real-writes.ts';
import { count } from '../../../core/base/text.ts';
import { configuredApp, namedApp, type AppTarget } from '../../../node/project/app.ts';
import { maskedContract } from '../../../core/runs/contract/masked-contract.ts';
import { mapJson, withMap } from '../../../node/project/map.ts';
import type { Project } from '../../../node/project/project.ts';
import type { GapsOptions } from '../../options.ts';
import { colors, plainLine, print, printValue, report, warn } from '../../output.ts';
import { conclude, withProject } from '../../project.ts';
import { reportWrites } from '../../real-writes.ts';
import { onInterrupt } from '../../signals.ts';
import { toMermaid } from './mermaid.ts';
import type { CrawlOptions } from './options.ts';
import { toText } from './text.ts';

export interface MapOptions extends CrawlOptions, GapsOptions {
  json?: boolean;
  format: 'text' | 'json' | 'mermaid';
}

export function run(spec: string | undefined, flags: MapOptions): Promise<void> {
  const format = flags.json ? 'json' : flags.format;
  const isConfigsApp = spec === undefined;
  return withProject(flags, async (project) => {
    const { masker } = project;
    const target = isConfigsApp ? await configuredApp(project) : namedApp(project, spec);
    const writes = new RealWrites();
    const forget = onInterrupt(() => {
      // It is no contract, so that `lint --against` cannot take it for a whole one.
      const stopped = {
        verdict: 'fail',
        cutShort: 'The map was stopped.',
        writes: writes.list(masker),
      };
      if (format === 'json') printValue(stopped);
      else reportWrites(stopped.writes);
    });
    const map = await withMap(project, target, { ...flags, writes, isConfigsApp }, (found) => found)
      .catch((error: unknown) => {
        reportWrites(writes.list(masker));
        throw error;
      })
      .finally(forget);
    const mask = (text: string): string => masker.text(text);
    if (format === 'text') print(toText(map, colors, mask, map.writes));
    else if (format === 'mermaid') print(toMermaid(map, mask));
    else printValue(mapJson(map, masker));
    if (format === 'mermaid') reportWrites(map.writes);
    if (format !== 'text') for (const { message } of map.gaps) warn(message);
    if (isConfigsApp) warnOfNewRoutes(project, map, target);
    conclude(map.verdict);
  });
}

/** Lint covers only the config's routes, so the others are offered as lines to paste there. */
function warnOfNewRoutes({ config, masker }: Project, map: AppMap, { routes }: AppTarget): void {
  const known = new Set(routes.map(routeKey));
  const added = maskedContract(
    masker,
    map.worthSaving.filter((route) => !known.has(routeKey(route))),
  ).routes;
  if (added.length === 0 || !config.routes) return;
  warn(
    `Lint does not cover ${count(added.length, 'route')} yet. Add to "routes" in ${config.path}:`,
  );
  for (const route of added) report(plainLine(`    ${JSON.stringify(bareRoute(route))},`));
}
