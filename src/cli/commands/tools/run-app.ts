import { distinctGaps, withoutSignedOut } from '../../../core/lint/audit-app.ts';
import { readRoutes } from '../../../core/map/visit.ts';
import { routeLabel } from '../../../core/tools/route.ts';
import { describeRoutes } from '../../../node/reports/lint-text.ts';
import type { ConfigFlags } from '../../config.ts';
import { maskedContract } from '../../contract-file.ts';
import { warnOfGaps } from '../../gaps.ts';
import type { GapsOptions } from '../../options.ts';
import { print, printJson, warn } from '../../output.ts';
import { configuredApp, withApp } from '../../with-app.ts';
import { noToolsText, toolsText } from './text.ts';

/** Lists the tools of every route of the config. */
export async function runApp(
  options: ConfigFlags & GapsOptions & { json?: boolean },
): Promise<void> {
  const target = await configuredApp(options);
  const read = await withApp(target, options, (app) => readRoutes(app, target.routes));
  const readings = withoutSignedOut(read, target.contract);
  const frames = readings.flatMap(({ snapshot }) => snapshot?.frames ?? []);
  const gaps = distinctGaps(readings.flatMap((reading) => reading.gaps));
  const contract = maskedContract(
    readings.flatMap(({ part }) => part ?? []),
    gaps,
  );
  const refusals = frames.flatMap((frame) => frame.refusals);
  for (const text of new Set(
    refusals.map(({ name, reason }) => `"${name}" was refused. ${reason}`),
  )) {
    warn(`Registering ${text}`);
  }

  const whereIs = (name: string): string => {
    const routes = contract.routes.filter(({ tools }) => tools.includes(name));
    return describeRoutes(routes.map(routeLabel), readings.length);
  };
  if (options.json) printJson(JSON.stringify(contract, undefined, 2));
  else if (contract.tools.length > 0) print(toolsText(contract.tools, whereIs));
  else if (frames.length > 0) print(noToolsText(frames));
  warnOfGaps(gaps, frames);
  const fails =
    readings.some(({ part }) => !part) || ((options.failOnGaps ?? true) && gaps.length > 0);
  if (fails) process.exitCode = 1;
}
