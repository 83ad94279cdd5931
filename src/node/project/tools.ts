import type { Contract } from '../../core/runs/contract/contract.ts';
import { acrossRoles } from '../../core/runs/report/roles.ts';
import { routeKey } from '../../core/tools/route.ts';
import { readRoutes } from '../../core/runs/map/visit.ts';
import { distinctGaps, type Gap } from '../../core/tools/gaps.ts';
import type { Frame } from '../../core/tools/host.ts';
import { withVerdict, type Judged } from '../../core/runs/report/verdict.ts';
import type { RunOptions } from '../types.ts';
import { describeUnread } from './app.ts';
import { maskedContract } from '../../core/runs/contract/masked-contract.ts';
import type { Project } from './project.ts';
import { partsOf, readRoles } from './roles.ts';

export type ToolsReport = Judged<{
  contract: Contract;
  gaps: Gap[];
  failure?: string;
  /** The frames of each route that was read. */
  pages: (readonly Frame[])[];
  routeCount: number;
}>;

/** Lists the tools of every route of the config. */
export async function listAppTools(
  project: Project,
  { failOnGaps, signal }: RunOptions,
): Promise<ToolsReport> {
  const all = await readRoles(project, readRoutes, { signal });
  const readings = all.flatMap((each) => each.readings);
  const { gaps } = acrossRoles(
    all.map(({ role, readings: own, losses }) => ({
      role,
      findings: [],
      gaps: distinctGaps([...own.flatMap((reading) => reading.gaps), ...losses]),
    })),
  );
  const outcome = {
    contract: maskedContract(project.masker, partsOf(all), gaps),
    gaps,
    failure: describeUnread(readings),
    pages: readings.flatMap(({ snapshot }) => (snapshot ? [snapshot.frames] : [])),
    routeCount: new Set(readings.map(({ route }) => routeKey(route))).size,
  };
  return withVerdict(outcome, { failOnGaps, isConfigsApp: true });
}
