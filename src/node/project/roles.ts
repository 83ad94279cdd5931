import { withoutSignedOut, type RouteReading } from '../../core/runs/lint/audit-app.ts';
import type { Gap } from '../../core/tools/gaps.ts';
import { routeKey, type Route } from '../../core/tools/route.ts';
import type { RoutePart, ToolsFile } from '../../core/tools/tools-file.ts';
import type { SessionApp } from '../open-app.ts';
import { configuredApp, withApp } from './app.ts';
import type { Project } from './project.ts';

/** The routes of the config as one role read them. */
export interface RoleReading {
  role?: string;
  readings: RouteReading[];
  losses: readonly Gap[];
}

/**
 * Whether a role missed a route only for want of the right to it. That holds if the role gets in
 * elsewhere, and the route is known to work for another.
 */
export function isOutOfReach(
  route: Route,
  own: readonly Route[],
  others: readonly Route[],
): boolean {
  return (
    route.isOptional === true &&
    own.length > 0 &&
    others.some((other) => routeKey(other) === routeKey(route))
  );
}

/** Reads the config's routes as each role in turn. `against` stands in for the config's contract. */
export async function readRoles(
  project: Project,
  read: (app: SessionApp, routes: Route[]) => Promise<RouteReading[]>,
  { signal, against }: { signal?: AbortSignal; against?: ToolsFile },
): Promise<RoleReading[]> {
  const all: RoleReading[] = [];
  const known: Route[] = [];
  for (const own of project.eachRole()) {
    const { url, routes, saved, contract } = await configuredApp(own, against);
    if (saved?.roles) known.push(...saved.routes!);
    await withApp(own, { url, signal }, async (app) => {
      all.push({
        role: own.role,
        readings: withoutSignedOut(await read(app, routes), contract),
        losses: app.losses,
      });
    });
  }
  known.push(...partsOf(all));
  return all.map((one) => {
    const reached = partsOf([one]);
    return {
      ...one,
      readings: one.readings.filter(
        ({ route, part }) => part ?? !isOutOfReach(route, reached, known),
      ),
    };
  });
}

/** What a contract keeps of the readings. */
export function partsOf(all: readonly RoleReading[]): RoutePart[] {
  return all.flatMap(({ role, readings }) =>
    readings.flatMap(({ part }) => (part ? { ...part, role } : [])),
  );
}
