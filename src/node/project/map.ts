import { describeWrites } from '../../core/agent/consent.ts';
import { LIMITS } from '../../core/base/limits.ts';
import { MOST_CALLS } from '../../core/runs/map/call-crawl.ts';
import { mapApp, type AppMap } from '../../core/runs/map/map-app.ts';
import { withOwnRedirect } from '../../core/runs/map/home.ts';
import { SCHEMA_JOBS } from '../../core/tools/schema/jobs.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { distinctGaps } from '../../core/tools/gaps.ts';
import type { RealWrite, RealWrites } from '../../core/calls/trace/real-writes.ts';
import { withVerdict, type Judged } from '../../core/runs/report/verdict.ts';
import { timeLimited } from '../deadline.ts';
import { Failure } from '../failure.ts';
import type { SessionApp } from '../open-app.ts';
import type { MapOptions } from '../project-types.ts';
import { withApp, type AppTarget } from './app.ts';
import { maskedContract } from '../../core/runs/contract/masked-contract.ts';
import type { Project } from './project.ts';

export type MapReport = Judged<AppMap & { writes: RealWrite[] }>;

interface Mapping extends MapOptions {
  /** Gets each real write as it is made, so that a map that is stopped can still list them. */
  writes: RealWrites;
  isConfigsApp: boolean;
  /** Takes a redirect of the first page as intended, unless it leads to a login. */
  followsHome?: boolean;
}

/** Maps an app, and runs `work` while its browser is still open. Rejects if no route can be read. */
export function withMap<T>(
  project: Project,
  { url, routes, contract }: AppTarget,
  options: Mapping,
  work: (report: MapReport, app: SessionApp) => T | Promise<T>,
): Promise<T> {
  const {
    yes,
    allowIrreversible,
    exclude = [],
    maxPages = LIMITS.mapPages,
    writes,
    signal,
  } = options;
  const {
    config,
    options: { cdp, onNotice, onWarning },
  } = project;
  const named = [options.tool ?? []].flat();
  return withApp(project, { url, writes, signal }, async (app) => {
    const starts = options.followsHome
      ? [await withOwnRedirect(app, routes[0]!), ...routes.slice(1)]
      : routes;
    const map = await mapApp(app, starts, {
      approval: { yes, allowIrreversible, named, usersBrowser: cdp !== undefined },
      givenInputs: config.inputs,
      exclude: [...(config.exclude ?? []), ...exclude],
      mostPages: maxPages,
      baseline: contract,
      jobs: timeLimited(SCHEMA_JOBS, LIMITS.validationMs),
      onWrites: (names) => onNotice?.(describeWrites(names, MOST_CALLS.write)),
    });
    signal?.throwIfAborted();
    if (map.routes.length === 0)
      throw new Failure(map.gaps.map(({ message }) => message).join('\n'));
    const found = new Set(map.routes.flatMap(({ tools }) => tools.map(({ name }) => name)));
    for (const name of named) {
      if (!found.has(name)) onWarning?.(`--tool names "${name}", which was not found.`);
    }
    const gaps = distinctGaps([...map.gaps, ...app.losses]);
    return work(withVerdict({ ...map, gaps, writes: writes.list(project.masker) }, options), app);
  });
}

/** The JSON of `toolscope map`, which is also a contract. */
export function mapJson(report: MapReport, masker: Masker): object {
  const { verdict, routes, gaps, skippedLinks: links, skippedTools: tools, writes } = report;
  const skipped = links.length + tools.length > 0 ? masker.value({ links, tools }) : undefined;
  return { ...maskedContract(masker, routes, gaps), verdict, skipped, writes };
}
