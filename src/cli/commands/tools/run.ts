import { MOVE_TO_DOCUMENT, reachOf, type Reach } from '../../../core/tools/clients/reach.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { lossOf } from '../../../core/tools/gaps.ts';
import { listTools, type Frame } from '../../../core/tools/host.ts';
import { routeLabel } from '../../../core/tools/route.ts';
import {
  API_FAULTS,
  explainNoTools,
  OLD_API_BESIDE_TOOLS,
} from '../../../core/tools/why-no-tools.ts';
import { verdictOf } from '../../../core/runs/report/verdict.ts';
import type { Project } from '../../../node/project/project.ts';
import { describeRoutes } from '../../../core/runs/report/report.ts';
import type { Session } from '../../../node/session.ts';
import { warnOfGaps } from '../../gaps.ts';
import type { GapsOptions, TargetOptions } from '../../options.ts';
import { print, printValue, warn } from '../../output.ts';
import { conclude, withProject } from '../../project.ts';
import { noToolsText, toolsText } from './text.ts';

export interface ToolsOptions extends TargetOptions, GapsOptions {
  json?: boolean;
}

export function run(spec: string | undefined, flags: ToolsOptions): Promise<void> {
  return withProject(flags, (project) =>
    spec === undefined
      ? printApp(project, flags)
      : project.withSession(spec, ['page', 'module', 'file'], (session) =>
          printTarget(session, flags),
        ),
  );
}

async function printTarget(session: Session, flags: ToolsOptions): Promise<void> {
  const frames = session.host.frames();
  const [tools, gaps] = [listTools(frames), [...session.gaps(), ...lossOf(frames)]];
  warnOfRefusals(frames);
  const api = frames[0]?.api ?? 'on';
  if (api !== 'on' && tools.length > 0) warn(`${API_FAULTS[api]}.`);
  if (flags.json) {
    printValue(await session.manifest());
    if (tools.length === 0) explainNoTools(frames).forEach((line) => warn(line));
  } else
    print(
      tools.length > 0
        ? toolsText(tools, (tool) => (session.kind === 'page' ? reachOf(tool as Tool, frames) : []))
        : noToolsText(frames),
    );
  warnOfGaps(gaps, frames);
  conclude(verdictOf({ gaps }, flags));
}

async function printApp(project: Project, flags: ToolsOptions): Promise<void> {
  const { listAppTools } = await import('../../../node/project/tools.ts');
  const { contract, pages, gaps, routeCount, verdict } = await listAppTools(project, flags);
  const frames = pages.flat();
  warnOfRefusals(frames);
  const whereIs = (name: string): string => {
    const routes = contract.routes.filter(({ tools }) => tools.includes(name));
    const roles = Object.entries(contract.roles ?? {}).flatMap(([role, { tools }]) =>
      tools.includes(name) ? role : [],
    );
    return (
      describeRoutes(routes.map(routeLabel), routeCount) +
      (roles.length > 0 ? `, as ${roles.join(', ')}` : '')
    );
  };
  const reachOnRoute = ({ name }: { name: string }): Reach[] => {
    const page = pages.find((each) => listTools(each).some((tool) => tool.name === name));
    return page
      ? reachOf(
          listTools(page).find((tool) => tool.name === name)!,
          page,
        )
      : [];
  };
  if (flags.json) printValue(contract);
  else if (contract.tools.length > 0) print(toolsText(contract.tools, reachOnRoute, whereIs));
  else if (frames.length > 0) print(noToolsText(frames));
  warnOfGaps(gaps, frames);
  conclude(verdict);
}

function warnOfRefusals(frames: readonly Frame[]): void {
  const refusals = frames.flatMap((frame) => frame.refusals);
  const lines = refusals.map(({ name, reason }) => `Registering "${name}" was refused. ${reason}`);
  for (const line of new Set(lines)) warn(line);
  if (listTools(frames).length > 0 && frames.some(({ soughtOldApi }) => soughtOldApi))
    warn(`${OLD_API_BESIDE_TOOLS} ${MOVE_TO_DOCUMENT}`);
}
