import { describeWrites } from '../../../core/agent/consent.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { App } from '../../../core/map/app.ts';
import { MOST_CALLS } from '../../../core/map/call-crawl.ts';
import { mapApp, type AppMap } from '../../../core/map/map-app.ts';
import { SCHEMA_JOBS } from '../../../core/schema/jobs.ts';
import type { RealWrites } from '../../../core/trace/real-writes.ts';
import { timeLimited } from '../../../node/deadline.ts';
import { Failure } from '../../../node/failure.ts';
import { plainLine, report, warn } from '../../output.ts';
import { withApp, type AppTarget } from '../../with-app.ts';
import type { CrawlOptions } from './options.ts';

/** Maps an app, and runs `work` while its browser is still open. Rejects if no route can be read. */
export async function withMap<T>(
  target: AppTarget & { writes: RealWrites },
  options: CrawlOptions,
  work: (map: AppMap, app: App) => T | Promise<T>,
): Promise<T> {
  const { yes, allowIrreversible, tool: named = [], cdp } = options;
  const approval = { yes, allowIrreversible, named, usersBrowser: cdp !== undefined };
  return withApp(target, options, async (app) => {
    const map = await mapApp(app, target.routes, {
      approval,
      givenInputs: target.config.inputs,
      exclude: [...(target.config.exclude ?? []), ...(options.exclude ?? [])],
      mostPages: options.maxPages,
      baseline: target.contract,
      jobs: timeLimited(SCHEMA_JOBS, LIMITS.validationMs),
      onWrites: (names) => report(plainLine(describeWrites(names, MOST_CALLS.write))),
    });
    if (map.routes.length === 0)
      throw new Failure(map.gaps.map(({ message }) => message).join('\n'));
    const found = new Set(map.routes.flatMap(({ tools }) => tools.map(({ name }) => name)));
    for (const name of named)
      if (!found.has(name)) warn(`--tool names "${name}", which was not found.`);
    return work(map, app);
  });
}
