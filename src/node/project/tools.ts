import type { Contract } from '../../core/runs/contract/contract.ts';
import { withoutSignedOut } from '../../core/runs/lint/audit-app.ts';
import { readRoutes } from '../../core/runs/map/visit.ts';
import { distinctGaps, type Gap } from '../../core/tools/gaps.ts';
import type { Frame } from '../../core/tools/host.ts';
import { withVerdict, type Judged } from '../../core/runs/report/verdict.ts';
import type { RunOptions } from '../types.ts';
import { configuredApp, describeUnread, withApp } from './app.ts';
import { maskedContract } from './contract-file.ts';
import type { Project } from './project.ts';

export type ToolsReport = Judged<{
  contract: Contract;
  gaps: Gap[];
  failure?: string;
  /** The frames of every route that was read. */
  frames: Frame[];
  routeCount: number;
}>;

/** Lists the tools of every route of the config. */
export async function listAppTools(
  project: Project,
  { failOnGaps, signal }: RunOptions,
): Promise<ToolsReport> {
  const { url, routes, contract: saved } = await configuredApp(project);
  return withApp(project, { url, signal }, async (app) => {
    const readings = withoutSignedOut(await readRoutes(app, routes), saved);
    const gaps = distinctGaps([...readings.flatMap((reading) => reading.gaps), ...app.losses]);
    const outcome = {
      contract: maskedContract(
        project.masker,
        readings.flatMap(({ part }) => part ?? []),
        gaps,
      ),
      gaps,
      failure: describeUnread(readings),
      frames: readings.flatMap(({ snapshot }) => snapshot?.frames ?? []),
      routeCount: readings.length,
    };
    return withVerdict(outcome, { failOnGaps, isConfigsApp: true });
  });
}
